#include "io/json_values.h"

#include <json-c/json.h>

#include "base/scan.h"

enum { MAX_DEPTH = 2048 };

JsonValues json_values_open(Reader *in, bool keeps_arrays)
{
	const JsonValues j = {.in = in, .keeps_arrays = keeps_arrays, .tokener = json_tokener_new_ex(MAX_DEPTH)};

	if (!j.tokener)
		fail("out of memory");
	return j;
}

/* The line keeps its end, by which the parser knows that a number is over. */
static bool next_line(JsonValues *j)
{
	if (!reader_line(j->in, &j->rest))
		return false;
	j->rest.size++;
	return true;
}

/* The next byte that is not white space, left unread; 0 at the end. */
static char peek(JsonValues *j)
{
	while (scan_past(j->rest, 0, " \t\r\n") == j->rest.size)
		if (!next_line(j))
			return 0;
	j->rest = span_skip(j->rest, scan_past(j->rest, 0, " \t\r\n"));
	return j->rest.data[0];
}

/* Passes over a list's brackets and commas. False at the end of the file. */
static bool find_value(JsonValues *j)
{
	for (bool opened = false;;) {
		const char c = peek(j);

		if (!j->in_list && (c != '[' || j->keeps_arrays))
			return c;
		if (!c)
			reader_fail(j->in, "not valid JSON: the array is never closed");
		if (opened && c != ']')
			return true;
		if (j->in_list && c != ']' && c != ',')
			reader_fail(j->in, "not valid JSON: ',' or ']' expected");
		j->rest = span_skip(j->rest, 1);
		if (c == ',')
			return true;
		opened = j->in_list = c == '[';
	}
}

bool json_values_next(JsonValues *j, JsonValue **value)
{
	if (!find_value(j))
		return false;
	j->line = reader_line_number(j->in);
	if (span_starts(j->rest, "/"))
		reader_fail(j->in, "not valid JSON: a comment between records");
	for (size_t size = 0; (size += j->rest.size) <= READER_MAX_LINE;) {
		*value = json_tokener_parse_ex(j->tokener, j->rest.data, (int)j->rest.size);
		const enum json_tokener_error error = json_tokener_get_error(j->tokener);

		if (error == json_tokener_success) {
			j->rest = span_skip(j->rest, json_tokener_get_parse_end(j->tokener));
			return true;
		}
		if (error != json_tokener_continue)
			reader_fail(j->in, "not valid JSON: %s", json_tokener_error_desc(error));
		if (!next_line(j))
			reader_fail(j->in, "not valid JSON: the file ends inside the record from line %zu", j->line);
	}
	reader_fail(j->in, "the record is longer than %zu bytes", READER_MAX_LINE);
}

void json_values_close(JsonValues *j)
{
	json_tokener_free(j->tokener);
}
