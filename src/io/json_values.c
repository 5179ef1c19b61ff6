#include "io/json_values.h"

#include <json-c/json.h>

#include "base/scan.h"
#include "base/unicode.h"

enum { MAX_DEPTH = 2048, SAFE_INTEGER_BYTES = 18, ESCAPE_BYTES = 6 };

JsonValues json_values_open(Reader *in, bool keeps_arrays)
{
	const JsonValues j = {.in = in, .keeps_arrays = keeps_arrays, .tokener = json_tokener_new_ex(MAX_DEPTH)};

	if (!j.tokener)
		fail("out of memory");
	json_tokener_set_flags(j.tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
	return j;
}

/* The value of the escape \uXXXX that starts the text, or 0. */
static CodePoint escaped_unit(Span text)
{
	if (!span_starts(text, "\\u") || scan_past(text, 2, "0123456789abcdefABCDEF") < ESCAPE_BYTES)
		return 0;
	return (CodePoint)strtoul((char[]){text.data[2], text.data[3], text.data[4], text.data[5], 0}, NULL, 16);
}

/* The character of the escaped surrogate pair that starts the text, or 0. */
static CodePoint escaped_pair(Span text)
{
	const CodePoint high = scan_lower(scan_byte(text, 2)) == 'd' ? escaped_unit(text) : 0;
	const CodePoint low = high >> 10 == 0x36 ? escaped_unit(span_skip(text, ESCAPE_BYTES)) : 0;

	return low >> 10 == 0x37 ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

/* Moves the line's bytes before `start` to the respelt line, and drops those from there to `end`. */
static void cut_out(JsonValues *j, const char *start, const char *end)
{
	buffer_add(&j->respelt, (Span){.data = j->rest.data, .size = (size_t)(start - j->rest.data)});
	j->rest = span_skip(j->rest, (size_t)(end - j->rest.data));
}

/* Returns the end of the string whose text starts at `at`. */
static size_t respell_string(JsonValues *j, Span line, size_t at)
{
	while ((at = scan_for(line, at, "\"\\")) + 1 < line.size && line.data[at] == '\\') {
		const CodePoint c = escaped_pair(span_skip(line, at));
		const size_t end = at + (c ? 2 * ESCAPE_BYTES : 2);

		if (c) {
			cut_out(j, line.data + at, line.data + end);
			unicode_put(&j->respelt, c);
		}
		at = end;
	}
	if (scan_byte(line, at) != '"')
		reader_fail(j->in, "not valid JSON: the line ends inside a string");
	return at + 1;
}

/* Returns the end of the number that starts at `at`. */
static size_t respell_number(JsonValues *j, Span line, size_t at)
{
	size_t end = at + 1;

	while (scan_byte(line, end) >= '0' && scan_byte(line, end) <= '9')
		end++;
	if (scan_among(scan_byte(line, end), ".eE"))
		return scan_past(line, end, "0123456789.eE+-");
	const Span integer = span_range(line, at, end);

	if (integer.size > SAFE_INTEGER_BYTES || span_is(integer, "-0")) {
		cut_out(j, integer.data, integer.data + integer.size);
		buffer_put(&j->respelt, '"');
		buffer_add(&j->respelt, integer);
		buffer_put(&j->respelt, '"');
	}
	return end;
}

/* json-c misreads two things, and says nothing. It clamps an integer to 64 bits and drops the sign of -0, so those are
 * put in quotes. Before 0.19 it takes an escaped pair such as U+1D800's for half of one, so pairs are given as UTF-8.
 */
static void respell_line(JsonValues *j)
{
	const Span line = j->rest;

	j->respelt.count = 0;
	for (size_t at = 0; at < line.size;) {
		const char c = line.data[at];

		if (c == '"')
			at = respell_string(j, line, at + 1);
		else if (c == '-' || (c >= '0' && c <= '9'))
			at = respell_number(j, line, at);
		else
			at++;
	}
	if (j->respelt.count) {
		buffer_add(&j->respelt, j->rest);
		j->rest = buffer_span(&j->respelt);
	}
}

/* The line keeps its end, by which the parser knows that a number is over. */
static bool next_line(JsonValues *j)
{
	if (!reader_line(j->in, &j->rest))
		return false;
	j->rest.size++;
	respell_line(j);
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
	free(j->respelt.at);
}
