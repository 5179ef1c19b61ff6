#include "search/plot.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "search/front.h"

enum {
	COLUMNS = 3,
	PANEL_WIDTH = 380,
	PANEL_HEIGHT = 300,
	LEGEND_HEIGHT = 34,
	LABEL_BYTES = 32,
	MAX_TICS = 16,
	LEVEL_TICS_BYTES = 30
};
enum { FIRST_PARAMETER = 4 }; /* the table's columns are the kind of trial, the two objectives and the parameters */
#define OUTLIER_LEAP 20       /* an outlier is this many times as far from the best as the trial before it */

typedef enum { KIND_SHORT, KIND_COMPLETE, KIND_BEST, KINDS } Kind;

/* The colours are Okabe and Ito's, which people with colour blindness can tell apart. */
static const char *const styles[KINDS] = {"pointtype 6 pointsize 0.6 linecolor rgb '#555555'",
                                          "pointtype 7 pointsize 0.6 linecolor rgb '#0072b2'",
                                          "pointtype 13 pointsize 1.1 linecolor rgb '#d55e00'"};

/* Writes a gnuplot string in which every byte but letters and digits is in octal, so that none can be a command. */
static void write_text(FILE *script, Span text, bool is_format)
{
	const Span shown = span_prefix(text, LABEL_BYTES);

	putc('"', script);
	for (size_t i = 0; i < shown.size; i++) {
		const unsigned char c = (unsigned char)shown.data[i];

		if (isalpha(c))
			putc(c, script);
		else
			fprintf(script, c == '%' && is_format ? "%%%%" : "\\0%03o", iscntrl(c) ? ' ' : c);
	}
	fputs(shown.size < text.size ? "...\"" : "\"", script);
}

static void write_table(FILE *script, const Problem *p, const Trials *trials, Front front, bool present[KINDS])
{
	fputs("$trials << END\n", script);
	for (const Trial *t = trials->at; t < trials->at + trials->count; t++) {
		if (!trial_has_loss(t))
			continue;
		Kind kind = trial_is_complete(p, t) ? KIND_COMPLETE : KIND_SHORT;

		for (size_t i = 0; i < front.count; i++)
			kind = front.at[i] == t ? KIND_BEST : kind;
		present[kind] = true;
		fprintf(script, "%d %.15g %.15g", kind, goal_signed(&p->goals[0], t->loss),
		        goal_signed(&p->goals[1], t->second_loss));
		for (size_t i = 0; i < p->dimensions; i++)
			fprintf(script, " %.15g", t->values[i]);
		putc('\n', script);
	}
	fputs("END\n", script);
}

/* One run that diverged would flatten all the others, so the axis ends short of it, and it is drawn at the edge. */
static void set_objective_axis(FILE *script, char axis, const Problem *p, const Trials *trials, size_t goal)
{
	const Goal *g = &p->goals[goal];
	double *losses = NEW(double, trials->count);
	size_t count = 0;

	for (const Trial *t = trials->at; t < trials->at + trials->count; t++)
		if (trial_has_loss(t))
			losses[count++] = goal ? t->second_loss : t->loss;
	numbers_sort(losses, count);
	const double best = losses[0];
	size_t last = count / 2;

	while (last + 1 < count &&
	       (losses[last] == best || losses[last + 1] - best < OUTLIER_LEAP * (losses[last] - best)))
		last++;
	const double worst = last + 1 < count ? best + 1.2 * (losses[last] - best) : losses[last];
	const double margin = fmax(worst > best ? 0.06 * (worst - best) : 1, 1e-6 * fabs(best));
	const double a = goal_signed(g, best - margin), b = goal_signed(g, worst + margin);

	fprintf(script, "%c(v) = v %c %.17e ? %.17e : v\n", axis == 'x' ? 'f' : 'g', g->maximise ? '<' : '>',
	        goal_signed(g, worst), goal_signed(g, worst));
	fprintf(script, "set %crange [%.17e:%.17e]\nset %clabel ", axis, fmin(a, b), fmax(a, b), axis);
	write_text(script, span_of(g->name ? g->name : "value"), false);
	fprintf(script, "%s\n", worst < losses[count - 1] ? ".' (outliers at the edge)'" : "");
	free(losses);
}

/* A range with few values has a tick for each. */
static void set_parameter_axis(FILE *script, const Range *r)
{
	const bool listed = table_size(&r->choices) > 0;
	const double count = range_count(r), margin = listed ? 0.5 : 0.05 * (r->high - r->low);
	const double factor = r->logarithmic ? pow(r->high / r->low, 0.05) : 0;
	size_t bytes = 0;

	fprintf(script, "f(v) = v\nset xrange [%.17e:%.17e]\n", factor ? r->low / factor : r->low - margin,
	        factor ? r->high * factor : r->high + margin);
	fprintf(script, "%sset xlabel ", factor ? "set logscale x\n" : "");
	write_text(script, span_of(r->name), false);
	const int tics = listed || count < 10 ? (int)fmin(count, MAX_TICS) : factor && r->high < 100 * r->low ? 4 : 0;

	for (int i = 0; i < tics; i++) {
		const double along = tics > 1 ? (double)i / (tics - 1) : 0;
		const double value = r->step                  ? range_value(r, along)
		                     : factor && count > tics ? r->low * pow(r->high / r->low, along)
		                                              : r->low + round(along * (r->high - r->low));
		char *label = isfinite(count) ? range_format(r, r->step ? value : round(value))
		                              : string_printf("%.2g", value);

		fputs(i ? ", " : "\nset xtics (", script);
		write_text(script, span_of(label), true);
		fprintf(script, " %.17e%s", value, i + 1 < tics ? "" : ")");
		bytes += strlen(label) + 1;
		free(label);
	}
	fprintf(script, "\n%s", bytes > LEVEL_TICS_BYTES ? "set xtics rotate by 40 right\n" : "");
}

static void draw_panel(FILE *script, size_t x, size_t y, const bool present[KINDS], const char *const *legend)
{
	const char *lead = "plot";

	for (int kind = 0; kind < KINDS; kind++) {
		if (!present[kind])
			continue;
		fprintf(script, "%s $trials using ($1 == %d ? f($%zu) : NaN):(g($%zu)) with points %s title '%s'", lead,
		        kind, x, y, styles[kind], legend[kind]);
		lead = ",";
	}
	fputs("\nunset key\nunset logscale x\nset xtics autofreq norotate center\n", script);
}

static void write_script(FILE *script, const Problem *p, const Trials *trials)
{
	const size_t goals = problem_goals(p), tuned = problem_tuned(p), panels = goals * tuned + goals - 1;
	const size_t columns = panels == 4 ? 2 : MIN(panels, COLUMNS), rows = (panels + columns - 1) / columns;
	const size_t height = rows * PANEL_HEIGHT + LEGEND_HEIGHT;
	const char *const legend[KINDS] = {p->has_budget ? "short or stopped" : "stopped", "complete",
	                                   goals > 1 ? "front" : "best"};
	const Front front = front_of(p, trials->at, trials->count);
	bool present[KINDS] = {0};

	fprintf(script,
	        "set encoding utf8\n"
	        "set terminal svg size %zu,%zu dynamic noenhanced font 'sans-serif,12' background 'white'\n"
	        "set border 3\nset tics nomirror out\nset format '%%.8g'\nset grid ytics linecolor '#dddddd' dashtype "
	        "solid\n"
	        "set key at screen 0.5, 1 - 8.0 / %zu center top horizontal maxrows 1 reverse Left samplen 1\n",
	        columns * PANEL_WIDTH, height, height);
	write_table(script, p, trials, front, present);
	fprintf(script, "set multiplot layout %zu,%zu title ' '\n", rows, columns);
	if (goals > 1) {
		set_objective_axis(script, 'x', p, trials, 1);
		set_objective_axis(script, 'y', p, trials, 0);
		draw_panel(script, 3, 2, present, legend);
	}
	for (size_t goal = 0; goal < goals; goal++) {
		set_objective_axis(script, 'y', p, trials, goal);
		for (size_t i = 0; i < tuned; i++) {
			set_parameter_axis(script, &p->ranges[i]);
			draw_panel(script, FIRST_PARAMETER + i, 2 + goal, present, legend);
		}
	}
	fputs("unset multiplot\n", script);
	free(front.at);
}

void plot_trials(FILE *out, const Problem *p, const Trials *trials)
{
	char *const command[] = {(char[]){"gnuplot"}, (char[]){"--default-settings"}, (char[]){"/dev/stdin"}, NULL};
	FILE *script = tmpfile();
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status;

	if (!script)
		fail_errno("a temporary file");
	write_script(script, p, trials);
	if (fseek(script, 0, SEEK_SET) != 0 || ferror(script))
		fail_errno("a temporary file");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
	errno = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
	if (errno || waitpid(child, &status, 0) < 0)
		fail_errno("--plot needs gnuplot");
	if (status != 0)
		fail("gnuplot could not draw the plot");
	posix_spawn_file_actions_destroy(&actions);
	fclose(script);
}
