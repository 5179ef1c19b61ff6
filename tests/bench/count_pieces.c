/* Prints the number of pieces that a model cuts stdin into, case marks included: count_pieces MODEL */
#include <stdio.h>

#include "io/reader.h"
#include "model/model_file.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		fail_usage("name a model");
	Model *m = model_load(argv[1], (LoadOptions){0});
	const Tokenizer *t = m->network.processor.tokenizer;
	Reader *in = reader_open_file("-");
	Encoding e = {0};
	size_t pieces = 0;

	for (Span line; reader_line(in, &line); encoding_clear(&e)) {
		t->encode(t, line, &e);
		pieces += e.ids.count;
	}
	printf("%zu\n", pieces);
	encoding_free(&e);
	reader_close(in);
	model_free(m);
	return 0;
}
