/* Lets Python drive the search library: search_driver METHOD TRIALS SEED NAME=RANGE...
 *
 * For each trial it writes a line of values, split by tabs, and reads a line that holds their loss.
 */
#include <stdio.h>

#include "cmd/cli.h"
#include "io/output.h"
#include "io/reader.h"
#include "search/problem.h"
#include "search/search.h"

static void write_point(const Range *ranges, const double *point, size_t dimensions)
{
	for (size_t i = 0; i < dimensions; i++) {
		char *value = range_format(&ranges[i], range_value(&ranges[i], point[i]));

		printf("%s%c", value, i + 1 < dimensions ? '\t' : '\n');
		free(value);
	}
	output_flush(stdout);
}

int main(int argc, char **argv)
{
	Range ranges[MAX_PARAMETERS];
	SearchSettings settings = {.dimensions = (size_t)argc - 4, .whales = SEARCH_WHALES, .ranges = ranges};
	double point[MAX_PARAMETERS], loss;
	int trials = 0;

	if (argc < 5 || settings.dimensions > MAX_PARAMETERS ||
	    !option_set(&(OptionValue)OPT_CHOICE(&settings.method, search_methods), argv[1]) ||
	    !option_set(&(OptionValue)OPT_INT(&trials, 1, MAX_TRIALS), argv[2]) ||
	    !option_set(&(OptionValue)OPT_SEED(&settings.seed), argv[3]))
		fail_usage("expected METHOD TRIALS SEED NAME=RANGE...");
	for (size_t i = 0; i < settings.dimensions; i++)
		if (range_parse(&ranges[i], argv[4 + i]))
			fail_usage("bad range %s", argv[4 + i]);
	settings.budget = (size_t)trials;
	Search *search = search_new(settings);
	Reader *in = reader_open(NULL);

	for (Span line; trials-- && search_ask(search, point); search_tell(search, loss)) {
		write_point(ranges, point, settings.dimensions);
		if (!reader_line(in, &line) || !number_read(line, &loss))
			reader_fail(in, "expected a loss");
	}
	reader_close(in);
	search_free(search);
	return cli_finish();
}
