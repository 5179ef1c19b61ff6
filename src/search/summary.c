#include "search/summary.h"

#include <stdio.h>

#include "io/output.h"
#include "search/shell.h"

void summary_header(const Problem *p)
{
	printf("trial\tstatus\tvalue");
	for (size_t i = 0; i < p->dimensions; i++)
		printf("\t%s", p->ranges[i].name);
	printf("\tseconds\n");
}

static void print_field(const char *text)
{
	static const char special[] = "\t\n\r\\";

	for (putchar('\t'); *text; text++) {
		const char *at = strchr(special, *text);

		if (at)
			printf("\\%c", "tnr\\"[at - special]);
		else
			putchar(*text);
	}
}

void summary_row(const Problem *p, size_t number, const Trial *t)
{
	printf("%zu\t%s\t", number, trial_statuses[t->status]);
	if (trial_has_loss(t))
		printf("%.15g", problem_signed(p, t->loss));
	else
		printf("nan");
	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], t->values[i]);

		print_field(value);
		free(value);
	}
	printf("\t%.2f\n", t->seconds);
	output_flush(stdout);
}

void summary_options(const Problem *p, const Trial *t)
{
	Buffer line = {0};

	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], t->values[i]);

		buffer_printf(&line, "%s--%s ", i ? " " : "", p->ranges[i].name);
		shell_word(&line, value);
		free(value);
	}
	output_line(stdout, buffer_span(&line));
	free(line.at);
}
