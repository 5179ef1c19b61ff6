/* woa starts processes, so its parsers are called here as programs of their own, each on the file that it is given. */
#include <math.h>

#include "cases.h"
#include "search/objective.h"
#include "search/review.h"
#include "search/shell.h"

static void check_position(const Range *r, double position)
{
	const double value = range_value(r, position), back = range_position(r, value);
	char *text = range_format(r, value);
	double read;

	REQUIRE(range_holds(r, value));
	REQUIRE(back >= 0 && back <= 1);
	REQUIRE(range_read(r, text, &read) && fabs(read - value) <= 1e-14 * fabs(value));
	free(text);
}

/* A range a line. Every value of one lies in it, and is read back from its text. */
int range_main(int argc, char **argv)
{
	Buffer text = file_bytes(argv[argc - 1]);

	for (char *rest = buffer_string(&text); rest;) {
		Range r;

		if (!range_parse(&r, strsep(&rest, "\n")))
			for (int step = 0; step <= 7; step++)
				check_position(&r, step / 7.0);
		range_free(&r);
	}
	free(text.at);
	return 0;
}

/* The loss, or infinity if there is none. */
static double objective_of(const Goal *g, Span output, size_t piece_size)
{
	Objective o = {.goal = g};
	const char *reason = NULL;
	double loss;

	for (size_t at = 0; at < output.size; at += piece_size)
		for (Span piece = span_range(output, at, MIN(at + piece_size, output.size));
		     objective_read(&o, &piece);)
			REQUIRE(o.curve.lowest.count > 0);
	const bool found = objective_end(&o, &loss, &reason) == OBJECTIVE_FOUND;

	REQUIRE(found ? isfinite(loss) : reason && *reason);
	objective_free(&o);
	return found ? loss : INFINITY;
}

/* objective [COLUMN | key NAME | pattern REGEX] FILE.
 * What a command printed gives the same result in whatever pieces it comes. */
int objective_main(int argc, char **argv)
{
	const GoalSource source = argc < 4 ? SOURCE_COLUMN : strcmp(argv[1], "key") == 0 ? SOURCE_KEY : SOURCE_PATTERN;
	const Goal g = {.source = source, .name = argc > 2 ? argv[argc - 2] : NULL, .maximise = argc > 2};
	const Buffer output = file_bytes(argv[argc - 1]);

	REQUIRE(objective_of(&g, buffer_span(&output), output.count) == objective_of(&g, buffer_span(&output), 3));
	free(output.at);
	return 0;
}

/* A value that could mean something to the shell never enters the command. */
int template_main(int argc, char **argv)
{
	const Placeholder placeholders[] = {{"x", "0.5", "X"}, {"text", "\1;\1", "TEXT"}, {"dir", NULL, "DIR"}};
	Buffer command = file_bytes(argv[argc - 1]), script = {0};

	shell_fill(&script, buffer_string(&command), placeholders, COUNT_OF(placeholders));
	REQUIRE(strchr(command.at, '\1') || !strchr(buffer_string(&script), '\1'));
	free(command.at);
	free(script.at);
	return 0;
}

/* log FILE: a search's trials, and the best of them. */
int log_main(int argc, char **argv)
{
	review(stdout, argv[argc - 1], REVIEW_REPORT);
	review(stdout, argv[argc - 1], REVIEW_BEST);
	return fflush(stdout);
}
