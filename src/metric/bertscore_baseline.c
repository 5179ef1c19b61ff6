#include "metric/bertscore_baseline.h"

#include "base/number.h"
#include "io/reader.h"

enum { LAYER, PRECISION, RECALL, F, COLUMNS };

static void read_row(const Reader *in, Span line, double numbers[static COLUMNS])
{
	Span field;

	for (int i = 0; i < COLUMNS; i++)
		if (!span_field(&line, ',', &field) || !number_read(field, &numbers[i]) ||
		    (i != LAYER && !(numbers[i] >= -1 && numbers[i] < 1)) || (i == F && line.data))
			reader_fail(in, "expected a layer and three baselines, each from -1 to below 1");
}

double bertscore_baseline_read(const char *path, int layer, RougeMeasure measure)
{
	static const int columns[] = {[ROUGE_F] = F, [ROUGE_PRECISION] = PRECISION, [ROUGE_RECALL] = RECALL};
	Reader *in = reader_open_file(path);
	double numbers[COLUMNS] = {[LAYER] = -1};
	Span line;

	if (!reader_line(in, &line) || !span_is(line, "LAYER,P,R,F"))
		fail("%s is not one of bert-score's baseline files, which start with LAYER,P,R,F", path);
	while (numbers[LAYER] != layer) {
		if (!reader_line(in, &line))
			fail("%s has no baseline for layer %d", path, layer);
		read_row(in, line, numbers);
	}
	reader_close(in);
	return numbers[columns[measure]];
}
