#include "infer/attention_report.h"

#include <inttypes.h>

#include "infer/predictor.h"

typedef struct {
	FILE *out;
	const Model *model;
	const Example *example;
	uint64_t line;
	int prompt_length;
} Report;

void attention_report_header(FILE *out)
{
	fputs("line\tstep\tword\tposition\tattended\tweight\n", out);
}

static void write_rows(void *context, const Distribution *prediction)
{
	const Report *r = context;
	const Position q = prediction->question;
	const Features *f = prediction->features;
	const Interval seen = f->seen[q.row];
	const Id *words = head_seen_words(q, seen);
	const Span word = example_word(r->example, r->model, q.item->ids[q.position + 1]);
	const float *weights = mat_row(f->attention->value, q.row);
	const int width = f->attention->value.cols / f->heads, first = q.item->source ? 1 : (int)(words - q.item->ids);

	for (int j = 0; j < seen.to - seen.from; j++) {
		const Span attended = example_word(r->example, r->model, words[j]);
		double sum = 0;

		for (int head = 0; head < f->heads; head++)
			sum += weights[head * width + j];
		fprintf(r->out, "%" PRIu64 "\t%d\t%.*s\t%d\t%.*s\t%.6f\n", r->line, q.position + 2 - r->prompt_length,
		        (int)word.size, word.data, first + j, (int)attended.size, attended.data, sum / f->heads);
	}
}

void attention_report(FILE *out, const Model *m, Tape *t, const Example *e, Sequence prompt, const Output *output,
                      uint64_t line)
{
	Report r = {out, m, e, line, prompt.to};
	Cache state = {0};
	const Sequence item =
		item_continued(prompt, output->ids.at, 0, (int)output->ids.count - 1, prompt.to - 1, &state);

	if (item.to > item.asked)
		predict(m, t, &item, 1, write_rows, &r, true);
	state_free(&state);
}
