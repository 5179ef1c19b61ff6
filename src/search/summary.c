#include "search/summary.h"

#include <math.h>

#include "search/front.h"
#include "search/importance.h"
#include "search/problem.h"
#include "search/shell.h"

#define LEAST_EXPLAINED 0.5

void summary_header(FILE *out, const Problem *p)
{
	fprintf(out, "trial\tstatus\tvalue%s", problem_goals(p) > 1 ? "\tvalue2" : "");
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
	        trial_has_loss(t) ? goal_signed(&p->goals[0], t->loss) : NAN);
	if (problem_goals(p) > 1)
		fprintf(out, "\t%.15g", trial_has_loss(t) ? goal_signed(&p->goals[1], t->second_loss) : NAN);
	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], t->values[i]);

		print_field(out, value);
		free(value);
	}
	fprintf(out, "\t%.2f\n", t->seconds);
	output_flush(out);
}

static void print_options(FILE *out, const Problem *p, const Trial *t)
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

void summary_require_result(const Problem *p, const Trials *trials)
{
	bool has_loss = false;

	for (const Trial *t = trials->at; t < trials->at + trials->count; t++) {
		if (trial_is_complete(p, t))
			return;
		has_loss |= trial_has_loss(t);
	}
	fail("no trial %s", has_loss ? "has succeeded at full length; run more --trials" : "succeeded");
}

void summary_best(FILE *out, const Problem *p, const Trials *trials)
{
	summary_require_result(p, trials);
	const Front front = front_of(p, trials->at, trials->count);

	if (problem_goals(p) == 1) {
		print_options(out, p, front.at[0]);
	} else {
		summary_header(out, p);
		for (size_t i = 0; i < front.count; i++)
			summary_row(out, p, (size_t)(front.at[i] - trials->at) + 1, front.at[i]);
	}
	free(front.at);
}

void summary_importance(FILE *out, const Problem *p, const Trials *trials)
{
	const size_t goals = problem_goals(p), tuned = problem_tuned(p);
	double shares[MAX_GOALS][MAX_PARAMETERS] = {0};

	for (size_t g = 0; g < goals; g++) {
		const double explained = importance_of(p, trials, g, shares[g]);

		if (explained < LEAST_EXPLAINED)
			warning("the parameters predict only %.0f%% of the variance of value%s, so their shares mean "
			        "little; run more trials",
			        100 * fmax(explained, 0), g ? "2" : "");
	}
	fprintf(out, "parameter\timportance%s\n", goals > 1 ? "\timportance2" : "");
	for (size_t row = 0; row < tuned; row++) {
		size_t most = 0;

		for (size_t i = 1; i < tuned; i++)
			most = shares[0][i] > shares[0][most] ? i : most;
		fprintf(out, "%s", p->ranges[most].name);
		for (size_t g = 0; g < goals; g++)
			fprintf(out, "\t%.2f", shares[g][most]);
		putc('\n', out);
		shares[0][most] = -1;
	}
}
