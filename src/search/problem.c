#include "search/problem.h"

#include "io/reader.h"
#include "search/range_hint.h"
#include "search/shell.h"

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

static void add_range(Problem *p, const char *text)
{
	Range *r = &p->ranges[p->dimensions];

	require_utf8(text, "a parameter");
	const char *error = range_parse(r, text);
	const char *equals = strchr(text, '='), *hint = equals ? range_hint(equals + 1) : NULL;

	if (hint)
		fail_usage("-p %s: a range is LOW:HIGH or A,B,C, so write %s=%s", text, r->name, hint);
	if (error)
		fail_usage("-p %s: %s", text, error);
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (strcmp(r->name, reserved[i]) == 0)
			fail_usage("-p %s: the name %s is taken; choose another", text, r->name);
	if (range_named(p, span_of(r->name)) < p->dimensions)
		fail_usage("-p %s: there is already a parameter %s", text, r->name);
	if (!shell_mentions(p->command, r->name))
		fail_usage("the command does not use {%s}", r->name);
	p->dimensions++;
}

static void set_start(Problem *p, TextList starts)
{
	p->start = NEW(double, p->dimensions);
	for (size_t i = 0; i < p->dimensions; i++)
		p->start[i] = range_value(&p->ranges[i], p->ranges[i].unordered ? 0 : 0.5);
	for (size_t k = 0; k < starts.count; k++) {
		const char *text = starts.at[k];
		const size_t length = strcspn(text, "="), i = range_named(p, (Span){text, length});

		if (i == p->dimensions || !text[length])
			fail_usage("--start %s: expected NAME=VALUE, with the name of a parameter", text);
		if (!range_read(&p->ranges[i], text + length + 1, &p->start[i]))
			fail_usage("--start %s: the value is not in the parameter's range", text);
	}
}

void problem_parse(Problem *p, TextList ranges, TextList starts, char *const *command)
{
	if (ranges.count == 0 || !command[0])
		fail_usage("expected -p NAME=RANGE... -- COMMAND (see --help)");
	if (ranges.count > MAX_PARAMETERS)
		fail_usage("more than %d parameters", MAX_PARAMETERS);
	Buffer script = {0};

	if (!command[1])
		buffer_add(&script, span_of(command[0]));
	else
		shell_words(&script, (const char *const *)command);
	p->command = buffer_string(&script);
	require_utf8(p->command, "the command");
	if (p->column)
		require_utf8(p->column, "--column");
	p->ranges = NEW(Range, ranges.count);
	for (size_t i = 0; i < ranges.count; i++)
		add_range(p, ranges.at[i]);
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
