#include "io/json_records.h"

#include <jansson.h>

struct JsonRecords {
	Reader *in;
	const Selection *selection;
	bool arrays_are_records, sparse;
	bool in_list;
	Span rest;              /* of the current line */
	size_t fed;             /* bytes handed to Jansson for the current record */
	bool line_fed;          /* the last of them was the LF before `rest` */
	json_t *record, *first; /* the latest, and the first that has keys */
	size_t first_line;
	SpanList names;
	bool *seen;      /* for each choice */
	Buffer *spelled; /* for each choice: a value that is not a string */
};

JsonRecords *json_records_open(Reader *in, const Selection *selection, bool lines, bool sparse)
{
	JsonRecords *j = NEW(JsonRecords, 1);

	*j = (JsonRecords){.in = in,
	                   .selection = selection,
	                   .arrays_are_records = lines && selection->by_number,
	                   .sparse = sparse,
	                   .seen = NEW(bool, selection->choices.count),
	                   .spelled = NEW(Buffer, selection->choices.count)};
	return j;
}

/* The next byte that is not white space, left unread; 0 at the end. */
static char peek(JsonRecords *j)
{
	while (scan_past(j->rest, 0, " \t\r") == j->rest.size)
		if (!reader_line(j->in, &j->rest))
			return 0;
	j->rest = span_skip(j->rest, scan_past(j->rest, 0, " \t\r"));
	return j->rest.data[0];
}

static size_t feed(void *into, size_t room, void *records)
{
	JsonRecords *j = records;
	size_t size = MIN(room, j->rest.size);

	if (j->fed > READER_MAX_LINE)
		reader_fail(j->in, "the record is longer than %zu bytes", READER_MAX_LINE);
	j->line_fed = !size;
	if (size) {
		memcpy(into, j->rest.data, size);
		j->rest = span_skip(j->rest, size);
	} else if (reader_line(j->in, &j->rest)) {
		((char *)into)[size++] = '\n';
	}
	j->fed += size;
	return size;
}

/* Jansson reads ahead, but only within the last piece that it was fed, so the rest of that can be taken back. */
static json_t *parse_value(JsonRecords *j)
{
	json_error_t error;

	j->fed = 0;
	json_t *value =
		json_load_callback(feed, j, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
	const size_t unread = j->fed - (size_t)error.position;

	if (!value)
		reader_fail(j->in, "not valid JSON: %s", error.text);
	if (!j->line_fed)
		j->rest = (Span){j->rest.data - unread, j->rest.size + unread};
	return value;
}

/* Passes over a list's brackets and commas. False at the end of the file. */
static bool find_record(JsonRecords *j)
{
	for (bool opened = false;;) {
		const char c = peek(j);

		if (!j->in_list && (c != '[' || j->arrays_are_records))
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

static void list_names(JsonRecords *j, json_t *record)
{
	j->names.count = 0;
	for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at))
		ARRAY_PUSH(j->names, span_of(json_object_iter_key(at)));
	for (size_t i = 0; i < json_array_size(record); i++)
		ARRAY_PUSH(j->names, span_of(""));
}

static Span string_of(const json_t *value)
{
	return (Span){json_string_value(value), json_string_length(value)};
}

static Span text_of(JsonRecords *j, size_t choice, const json_t *value)
{
	Buffer *out = &j->spelled[choice];
	bool plain = !json_is_object(value);

	if (json_is_string(value))
		return string_of(value);
	out->count = 0;
	if (json_is_integer(value))
		buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value))
		buffer_printf(out, "%.15g", json_real_value(value));
	else if (json_is_boolean(value))
		buffer_printf(out, json_is_true(value) ? "true" : "false");
	for (size_t i = 0; i < json_array_size(value) && (plain = json_is_string(json_array_get(value, i))); i++) {
		if (i)
			buffer_put(out, '\n');
		buffer_add(out, string_of(json_array_get(value, i)));
	}
	if (!plain)
		reader_fail(j->in, "the field '%.*s' is nested data, not text",
		            SPAN_SHOWN(j->selection->choices.at[choice].name));
	return buffer_span(out);
}

static void take_fields(JsonRecords *j, SpanList *fields)
{
	const Selection *s = j->selection;
	const bool object = json_is_object(j->record);

	if (s->width && object == s->by_number)
		reader_fail(j->in, "the record is %s",
		            object ? "an object: choose fields by name" : "an array: choose fields by number");
	list_names(j, j->record);
	if (!s->width)
		selection_refuse(s, 0, &j->names, reader_name(j->in), reader_line_number(j->in));
	for (size_t i = 0; i < s->choices.count; i++) {
		const size_t at = selection_find(s, i, &j->names);

		if (at == SELECTION_AMBIGUOUS)
			selection_refuse(s, i, &j->names, reader_name(j->in), reader_line_number(j->in));
		if (at == SELECTION_ABSENT)
			continue;
		const json_t *value =
			object ? json_object_get(j->record, j->names.at[at].data) : json_array_get(j->record, at);

		j->seen[i] = true;
		selection_offer(s, i, text_of(j, i, value), fields);
	}
}

/* Refuses a name that has not been met. Before the file's end, one that shares its field with others may yet come. */
static void check_seen(JsonRecords *j, bool ended)
{
	const Selection *s = j->selection;

	for (size_t i = 0; j->first && i < s->choices.count; i++) {
		const ColumnChoice *c = &s->choices.at[i];
		const bool shared =
			(i > 0 && c[-1].field == c->field) || (i + 1 < s->choices.count && c[1].field == c->field);

		if (!j->seen[i] && (ended || !shared)) {
			list_names(j, j->first);
			selection_refuse(s, i, &j->names, reader_name(j->in), j->first_line);
		}
	}
}

bool json_records_next(JsonRecords *j, SpanList *fields)
{
	json_decref(j->record);
	j->record = NULL;
	if (!find_record(j)) {
		check_seen(j, true);
		return false;
	}
	const size_t line = reader_line_number(j->in);

	j->record = parse_value(j);
	selection_start(j->selection, fields);
	if (json_object_size(j->record) || json_array_size(j->record)) {
		take_fields(j, fields);
		if (!j->first) {
			j->first = json_incref(j->record);
			j->first_line = line;
			if (!j->sparse)
				check_seen(j, false);
		}
	} else if (json_is_string(j->record) && !j->selection->width) {
		ARRAY_PUSH(*fields, string_of(j->record));
	} else if (!json_is_null(j->record) && !json_is_object(j->record) && !json_is_array(j->record)) {
		reader_fail(j->in, "expected %s",
		            j->selection->width ? "an object or an array" : "an object or a string");
	}
	return true;
}

void json_records_close(JsonRecords *j)
{
	for (size_t i = 0; i < j->selection->choices.count; i++)
		free(j->spelled[i].at);
	json_decref(j->record);
	json_decref(j->first);
	free(j->names.at);
	free(j->spelled);
	free(j->seen);
	free(j);
}
