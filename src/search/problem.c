#include "search/problem.h"

#include <math.h>

#include "io/reader.h"
#include "search/extract.h"
#include "search/range_hint.h"
#include "search/shell.h"

enum { MAX_RUNGS = 12, RUNG_RATIO = 3 };

static const char *const reserved[] = {"trial", "dir", "status", "value", "seconds"};

static void require_utf8(const char *text, const char *what)
{
	if (utf8_valid_prefix(span_of(text)) != strlen(text))
		fail_usage("%s is not UTF-8", what);
}

/* Or p->dimensions if there is none. */
static size_t range_named(const Problem *p, Span name)
{
	size_t i = 0;

	while (i < p->dimensions && !span_is(name, p->ranges[i].name))
		i++;
	return i;
}

static void add_range(Problem *p, const char *option, const char *text)
{
	Range *r = &p->ranges[p->dimensions];

	require_utf8(text, "a parameter");
	const char *error = range_parse(r, text);
	const char *equals = strchr(text, '='), *hint = equals ? range_hint(equals + 1) : NULL;

	if (hint)
		fail_usage("%s %s: a range is LOW:HIGH or A,B,C, so write %s=%s", option, text, r->name, hint);
	if (error)
		fail_usage("%s %s: %s", option, text, error);
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (strcmp(r->name, reserved[i]) == 0 || (problem_goals(p) > 1 && strcmp(r->name, "value2") == 0))
			fail_usage("%s %s: the name %s is taken; choose another", option, text, r->name);
	if (range_named(p, span_of(r->name)) < p->dimensions)
		fail_usage("%s %s: there is already a parameter %s", option, text, r->name);
	if (!shell_mentions(p->command, r->name))
		fail_usage("the command does not use {%s}", r->name);
	p->dimensions++;
}

/* The rungs between two bounds are about three times apart, and whole if the bounds are. */
static char *list_rungs(const Range *r)
{
	const double ratio = r->high / r->low;
	const double count = r->step ? range_count(r) : fmax(round(log(ratio) / log(RUNG_RATIO)), 1) + 1;
	const int rungs = (int)fmin(count, r->step ? MAX_RUNGS + 1 : MAX_RUNGS);
	const bool whole = r->low == floor(r->low) && r->high == floor(r->high);
	Buffer list = {0};

	buffer_printf(&list, "%s=%.15g", r->name, r->low);
	for (int i = 1; i < rungs - 1; i++) {
		const double x = r->low * pow(ratio, (double)i / (rungs - 1));

		if (r->step)
			buffer_printf(&list, ",%.15g", range_value(r, (i + 0.5) / count));
		else
			buffer_printf(&list, whole ? ",%.0f" : ",%.3g", x);
	}
	buffer_printf(&list, ",%.15g", r->high);
	return buffer_string(&list);
}

static void add_budget(Problem *p, const char *text)
{
	Range *r = &p->ranges[p->dimensions];
	double first = 0, last = 0;

	if (problem_goals(p) > 1)
		fail_usage("--budget ranks trials by one objective, and cannot go with a second");
	add_range(p, "--budget", text);
	p->has_budget = true;
	if (!table_size(&r->choices) && r->low > 0) {
		char *list = list_rungs(r);

		range_free(r);
		range_parse(r, list);
		free(list);
	}
	const uint32_t count = table_size(&r->choices);

	if (count < 2 || count > MAX_RUNGS || r->unordered || !number_read(table_key(&r->choices, 0), &first) ||
	    !number_read(table_key(&r->choices, count - 1), &last) || !(first > 0 && first < last))
		fail_usage("--budget %s: expected LOW:HIGH above 0, or 2 to %d rising numbers", text, MAX_RUNGS);
}

static void set_start(Problem *p, TextList starts)
{
	p->start = NEW(double, p->dimensions);
	for (size_t i = 0; i < p->dimensions; i++)
		p->start[i] = range_value(&p->ranges[i], p->ranges[i].unordered ? 0 : 0.5);
	if (p->has_budget)
		p->start[problem_tuned(p)] = (double)problem_top_rung(p);
	for (size_t k = 0; k < starts.count; k++) {
		const char *text = starts.at[k];
		const size_t length = strcspn(text, "="), i = range_named(p, (Span){text, length});

		if (i >= problem_tuned(p) || !text[length])
			fail_usage("--start %s: expected NAME=VALUE, with the name of a parameter", text);
		if (!range_read(&p->ranges[i], text + length + 1, &p->start[i]))
			fail_usage("--start %s: the value is not in the parameter's range", text);
	}
}

void problem_parse(Problem *p, TextList ranges, const char *budget, TextList starts, char *const *command)
{
	if (ranges.count == 0 || !command[0])
		fail_usage("expected -p NAME=RANGE... -- COMMAND (see --help)");
	if (ranges.count + (budget != NULL) > MAX_PARAMETERS)
		fail_usage("more than %d parameters", MAX_PARAMETERS);
	Buffer script = {0};

	if (!command[1])
		buffer_add(&script, span_of(command[0]));
	else
		shell_words(&script, (const char *const *)command);
	p->command = buffer_string(&script);
	require_utf8(p->command, "the command");
	for (const Goal *g = p->goals; g < p->goals + MAX_GOALS && (g == p->goals || g->name); g++) {
		const char *name = g->name ? g->name : "";

		require_utf8(name, "an objective's name");
		if (g->source == SOURCE_PATTERN)
			pattern_free(pattern_new(span_of(name), false)); /* to refuse a bad one at once */
	}
	p->ranges = NEW(Range, ranges.count + 1);
	for (size_t i = 0; i < ranges.count; i++)
		add_range(p, "-p", ranges.at[i]);
	if (budget)
		add_budget(p, budget);
	if (starts.count)
		set_start(p, starts);
}

void problem_free(Problem *p)
{
	for (size_t i = 0; i < p->dimensions; i++)
		range_free(&p->ranges[i]);
	free(p->ranges);
	free(p->start);
	free(p->command);
}
