#include "infer/attention_report.h"

#include <inttypes.h>

typedef struct {
	FILE *out;
	const Example *example;
	uint64_t line;
	int prompt_length;
} AttentionReport;

void attention_report_header(FILE *out)
{
	fputs("line\tstep\tword\tposition\tattended\tweight\n", out);
}

static void write_rows(void *context, const Distribution *d)
{
	const AttentionReport *r = context;
	const Position at = d->position;
	const Features *f = d->features;
	const Interval seen = f->attended[at.row];
	const Id *ids = position_seen_ids(at, seen);
	const Span word = example_token(r->example, position_target(at));
	const float *weights = mat_row(f->attention->value, at.row);
	const int width = f->attention->value.cols / f->heads,
		  first = at.sequence->source ? 1 : (int)(ids - at.sequence->ids);

	for (int j = 0; j < seen.to - seen.from; j++) {
		const Span attended = example_token(r->example, ids[j]);
		double sum = 0;

		for (int head = 0; head < f->heads; head++)
			sum += weights[head * width + j];
		fprintf(r->out, "%" PRIu64 "\t%d\t%.*s\t%d\t%.*s\t%.6f\n", r->line, at.index + 2 - r->prompt_length,
		        (int)word.size, word.data, first + j, (int)attended.size, attended.data, sum / f->heads);
	}
}

void attention_report(FILE *out, Predictor *p, const Example *e, Sequence prompt, const Output *output, uint64_t line)
{
	AttentionReport r = {.out = out, .example = e, .line = line, .prompt_length = prompt.to};
	Sequence s = prompt;

	s.ids = output->ids.at;
	s.to = (int)output->ids.count - 1;
	s.asked = prompt.to - 1;
	s.cache = predictor_start(p);
	p->step(p, &s, s.to > s.asked, (Receiver){.receive = write_rows, .context = &r, .in_order = true});
	predictor_end(p, s.cache);
}
