#include "search/summary.h"

#include <math.h>

#include "search/shell.h"

void summary_header(FILE *out, const Problem *p)
{
	fprintf(out, "trial\tstatus\tvalue");
	for (size_t i = 0; i < p->dimensions; i++)
		fprintf(out, "\t%s", p->ranges[i].name);
	fprintf(out, "\tseconds\n");
}

static void print_field(FILE *out, const char *text)
{
	static const char special[] = "\t\n\r\\";

	for (putc('\t', out); *text; text++) {
		const char *at = strchr(special, *text);

		if (at)
			fprintf(out, "\\%c", "tnr\\"[at - special]);
		else
			putc(*text, out);
	}
}

void summary_row(FILE *out, const Problem *p, size_t number, const Trial *t)
{
	fprintf(out, "%zu\t%s\t%.15g", number, trial_statuses[t->status],
	        trial_has_loss(t) ? problem_signed(p, t->loss) : NAN);
	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], t->values[i]);

		print_field(out, value);
		free(value);
	}
	fprintf(out, "\t%.2f\n", t->seconds);
	output_flush(out);
}

void summary_options(FILE *out, const Problem *p, const Trial *t)
{
	Buffer line = {0};

	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], t->values[i]);

		buffer_printf(&line, "%s--%s ", i ? " " : "", p->ranges[i].name);
		shell_word(&line, value);
		free(value);
	}
	output_line(out, buffer_span(&line));
	free(line.at);
}
