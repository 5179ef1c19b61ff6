/* embed: text to a tensor stream, with or without vectors. */
#include <unistd.h>

#include "cmd/cli.h"
#include "cmd/precision.h"
#include "infer/dump.h"
#include "infer/embedding.h"
#include "io/spool.h"
#include "token/template.h"

/* A .npy file starts with its number of rows, so other forms are made from a finished stream. */
static void embed_and_convert(Reader *in, const Embedder *embedder, const char *pattern, bool npy)
{
	FILE *spool = spool_open();
	const size_t vectors = embed_text(in, embedder, pattern, spool);
	char *path = spool_path(spool);

	if (npy)
		dump_npy(stdout, path, vectors);
	else
		dump_tsv(stdout, path);
	free(path);
	fclose(spool);
}

int main(int argc, char **argv)
{
	static const char *const poolings[] = {[POOL_NONE] = "none",
	                                       [POOL_MEAN] = "words",
	                                       [POOL_WEIGHTED] = "weighted",
	                                       [POOL_SENTENCE] = "mean",
	                                       NULL};
	const char *model = NULL, *table = NULL, *pattern = NULL;
	bool dump = false, npy = false;
	int pooling = POOL_NONE, layer = LAYER_LAST, precision = -1, threads = 0;
	const Option options[] = {
		{0, "model", "add contextual vectors from this bilm or transformer", OPT_TEXT(&model, "MODEL")},
		{0, "layer", "the layer of a transformer (default: the last)", OPT_INT(&layer, 0, 1024)},
		precision_option(&precision),
		{0, "vectors", "add static vectors: GloVe, word2vec or fastText text", OPT_TEXT(&table, "FILE")},
		{0, "template", "put each first field in place of the {} in this", OPT_TEXT(&pattern, "TEXT")},
		{0, "pool", "one vector a record", OPT_CHOICE(&pooling, poolings)},
		{0, "npy", "write the vectors alone, as a NumPy array", OPT_FLAG(&npy)},
		{0, "dump", "write TSV; without vectors to add, read a stream or a model", OPT_FLAG(&dump)},
		{0, "threads", "threads for --model (default: the cores)", OPT_INT(&threads, 1, MAX_THREADS)},
		{0},
	};
	char *const *paths = cli_parse(
		argc, argv, "[OPTION]... [FILE]...\nTurn tokenised text into a tensor stream for train.", options);

	if ((model && table) || (dump && npy))
		fail_usage("give only one of %s", dump && npy ? "--dump and --npy" : "--model and --vectors");
	if ((pooling || npy) && !model && !table)
		fail_usage("--pool and --npy need --model or --vectors");
	if (cli_given("layer") && !model)
		fail_usage("--layer needs --model");
	if (pattern && (!model || strpbrk(pattern, "\t\r\n")))
		fail_usage("--template %s", model ? "must be one field of one line"
		                                  : "needs --model; to fine-tune with one, give it to train");
	template_check(pattern);
	if (!dump && isatty(STDOUT_FILENO))
		fail_usage("the output is binary: pipe it to train, or redirect it to a file");
	if (dump && !model && !table) {
		for (paths = source_paths(paths); *paths; paths++)
			dump_tsv(stdout, *paths);
		return cli_finish();
	}
	if (model || table)
		kernel_start(threads);
	Embedder *embedder = model   ? embedder_of_model(model, (Pooling)pooling, layer, precision)
	                     : table ? embedder_of_table(table, (Pooling)pooling)
	                             : NULL;
	Reader *in = reader_open(paths);

	if (!model)
		reader_expect_words(in);
	if (dump || npy)
		embed_and_convert(in, embedder, pattern, npy);
	else
		embed_text(in, embedder, pattern, stdout);
	reader_close(in);
	embedder_free(embedder);
	return cli_finish();
}
