#include "io/json_records.h"

#include <json-c/json.h>

#include "io/json_field.h"

/* Records are held back until every name has been met, but no more than this many. */
enum { MAX_HELD = 1000 };

typedef struct {
	JsonValue *value;
	size_t line;
} QueuedRecord;

struct JsonRecords {
	JsonValues values;
	const Selection *selection;
	JsonSettings settings;
	ARRAY(JsonValue *) held;   /* the values that were read, which are freed together */
	ARRAY(QueuedRecord) queue; /* the records in them */
	size_t given;              /* how many of `queue` */
	bool started;              /* an object or an array with something in it has been read */
	Buffer wrapper;            /* the path of the array of records in each value; empty if a value is a record */
	Span *names;               /* for each choice: its path in a record */
	bool *seen;                /* for each choice */
	Buffer *texts;             /* for each choice, or else one for a lone string */
	struct {
		size_t line;    /* 0 until there is one */
		size_t width;   /* of an array */
		Buffer paths;   /* of an object's fields, a line each */
		bool *in_array; /* for each choice: whether its key lies out of reach */
	} first;                /* what a refusal says of the first record that has fields */
};

JsonRecords *json_records_open(Reader *in, const Selection *selection, JsonSettings settings)
{
	const size_t choices = selection->choices.count;
	JsonRecords *j = NEW(JsonRecords, 1);

	*j = (JsonRecords){.values = json_values_open(in, settings.lines && selection->by_number),
	                   .selection = selection,
	                   .settings = settings,
	                   .names = NEW(Span, choices),
	                   .seen = NEW(bool, choices),
	                   .texts = NEW(Buffer, MAX(choices, 1U)),
	                   .first.in_array = NEW(bool, choices)};
	for (size_t i = 0; i < choices; i++)
		j->names[i] = selection->choices.at[i].name;
	return j;
}

static _Noreturn void PRINTF_LIKE(3) refuse(const JsonRecords *j, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fail_at(reader_name(j->values.in), line, format, arguments);
}

static bool is_object(JsonValue *value)
{
	return json_object_is_type(value, json_type_object);
}

static size_t count_items(JsonValue *value)
{
	return json_object_is_type(value, json_type_array) ? json_object_array_length(value) : 0;
}

static bool has_fields(JsonValue *value)
{
	return count_items(value) || (is_object(value) && json_object_object_length(value));
}

static JsonValue *field_of(JsonValue *record, Span path)
{
	JsonValue *value;

	return json_field_find(record, path, &value) == JSON_FIELD_FOUND ? value : NULL;
}

/* A name inside the records of an array may be given with the array's path before it, or without. */
static Span without_prefix(Span name, Span path)
{
	const bool prefixed = scan_byte(name, path.size) == '.' && span_equal(span_range(name, 0, path.size), path);

	return prefixed ? span_skip(name, path.size + 1) : name;
}

/* How many of the names an object has, once `path` is taken off those that start with it. */
static size_t count_names(const JsonRecords *j, JsonValue *object, Span path)
{
	size_t count = 0;

	for (size_t i = 0; is_object(object) && i < j->selection->choices.count; i++)
		count += json_field_find(object, without_prefix(j->names[i], path), &(JsonValue *){NULL}) !=
		         JSON_FIELD_ABSENT;
	return count;
}

/* An object such as {"data": [...]} wraps the records if the items of one array have more of the names than it has. */
static void find_wrapper(JsonRecords *j, JsonValue *object)
{
	size_t most = count_names(j, object, span_of(""));
	Buffer paths = {0};
	Span best = {0}, rival = {0};

	json_field_list(object, false, &paths);
	for (Span rest = buffer_span(&paths), path; span_field(&rest, '\n', &path);) {
		JsonValue *array = field_of(object, path);
		size_t count = 0;

		for (size_t i = 0; i < MIN(count_items(array), (size_t)MAX_HELD); i++)
			count = MAX(count, count_names(j, json_object_array_get_idx(array, i), path));
		if (count > most) {
			most = count;
			best = path;
			rival.size = 0;
		} else if (count == most && best.size) {
			rival = path;
		}
	}
	if (rival.size)
		refuse(j, j->values.line,
		       "there are records under both '%.*s' and '%.*s': choose as in --fields %.*s.%.*s",
		       SPAN_SHOWN(best), SPAN_SHOWN(rival), SPAN_SHOWN(best), SPAN_SHOWN(j->names[0]));
	buffer_add(&j->wrapper, best);
	for (size_t i = 0; best.size && i < j->selection->choices.count; i++)
		j->names[i] = without_prefix(j->names[i], best);
	free(paths.at);
}

static void note_first(JsonRecords *j, QueuedRecord record)
{
	j->first.line = record.line;
	j->first.width = count_items(record.value);
	json_field_list(record.value, true, &j->first.paths);
	for (size_t i = 0; i < j->selection->choices.count; i++) {
		const char *dot = memrchr(j->names[i].data, '.', j->names[i].size);
		const Span key = span_skip(j->names[i], dot ? (size_t)(dot + 1 - j->names[i].data) : 0);

		j->first.in_array[i] = !j->selection->by_number && json_field_in_array(record.value, key);
	}
}

/* Refuses a name that has not been met or, if none was chosen, the lack of a choice. */
static _Noreturn void refuse_choice(const JsonRecords *j, size_t choice)
{
	SpanList names = {0};

	if (j->selection->width && j->first.in_array[choice])
		refuse(j, j->first.line,
		       "no field '%.*s' in the record itself, only inside its arrays: make records of those with "
		       "jq -c '.. | objects | select(has(\"KEY\"))', or name one item, as in a.1.b",
		       SPAN_SHOWN(j->selection->choices.at[choice].name));
	for (Span rest = buffer_span(&j->first.paths), path; span_field(&rest, '\n', &path) && rest.data;)
		ARRAY_PUSH(names, path);
	for (size_t i = 0; i < j->first.width; i++)
		ARRAY_PUSH(names, span_of(""));
	selection_refuse(j->selection, choice, &names, reader_name(j->values.in), j->first.line);
}

static void enqueue(JsonRecords *j, JsonValue *value)
{
	const Selection *s = j->selection;
	const QueuedRecord record = {.value = value, .line = j->values.line};

	ARRAY_PUSH(j->queue, record);
	if (!has_fields(value))
		return;
	if (s->width && is_object(value) == s->by_number)
		refuse(j, record.line, "the record is %s",
		       s->by_number ? "an object: choose fields by name" : "an array: choose fields by number");
	if (!j->first.line)
		note_first(j, record);
	if (!s->width)
		refuse_choice(j, 0);
	for (size_t i = 0; i < s->choices.count; i++)
		j->seen[i] =
			j->seen[i] || json_field_find(value, j->names[i], &(JsonValue *){NULL}) != JSON_FIELD_ABSENT;
}

/* Queues the records of the next value. False at the end of the file. */
static bool read_value(JsonRecords *j)
{
	JsonValue *value;

	if (!json_values_next(&j->values, &value))
		return false;
	ARRAY_PUSH(j->held, value);
	if (!j->started && is_object(value) && !j->values.in_list)
		find_wrapper(j, value);
	j->started |= has_fields(value);
	if (!j->wrapper.count) {
		enqueue(j, value);
		return true;
	}
	JsonValue *array = field_of(value, buffer_span(&j->wrapper));

	if (!json_object_is_type(array, json_type_array))
		refuse(j, j->values.line, "expected records under '%.*s', as at the file's start",
		       SPAN_SHOWN(buffer_span(&j->wrapper)));
	for (size_t i = 0; i < count_items(array); i++)
		enqueue(j, json_object_array_get_idx(array, i));
	return true;
}

/* A choice whose name should have been met by now, or SELECTION_ABSENT. One that has alternatives may come late. */
static size_t find_unseen(const JsonRecords *j, bool ended)
{
	const Selection *s = j->selection;

	for (size_t i = 0; j->first.line && i < s->choices.count; i++) {
		const ColumnChoice *c = &s->choices.at[i];
		const bool shared =
			(i > 0 && c[-1].field == c->field) || (i + 1 < s->choices.count && c[1].field == c->field);

		if (!j->seen[i] && (ended || !(shared || j->settings.sparse)))
			return i;
	}
	return SELECTION_ABSENT;
}

static void release(JsonRecords *j)
{
	for (size_t i = 0; i < j->held.count; i++)
		json_object_put(j->held.at[i]);
	j->held.count = j->queue.count = j->given = 0;
}

static void refill(JsonRecords *j)
{
	bool ended = false;

	release(j);
	while (!ended && (!j->queue.count || (j->queue.count < MAX_HELD && find_unseen(j, false) != SELECTION_ABSENT)))
		ended = !read_value(j);
	if (find_unseen(j, ended) != SELECTION_ABSENT)
		refuse_choice(j, find_unseen(j, ended));
}

static void take_fields(JsonRecords *j, QueuedRecord record, SpanList *fields)
{
	const Selection *s = j->selection;

	for (size_t i = 0; i < s->choices.count; i++) {
		const bool prose = !(j->settings.copied >> MIN(s->choices.at[i].field, 63U) & 1);
		JsonValue *value;
		const JsonFieldStatus status = json_field_find(record.value, j->names[i], &value);

		if (status == JSON_FIELD_AMBIGUOUS)
			refuse(j, record.line, "more than one field '%.*s', in different cases",
			       SPAN_SHOWN(j->names[i]));
		j->texts[i].count = 0;
		const char *fault = status == JSON_FIELD_FOUND ? json_field_spell(value, prose, &j->texts[i]) : NULL;

		if (fault)
			refuse(j, record.line, "the field '%.*s' %s", SPAN_SHOWN(j->names[i]), fault);
		selection_offer(s, i, buffer_span(&j->texts[i]), fields);
	}
}

bool json_records_next(JsonRecords *j, SpanList *fields)
{
	if (j->given == j->queue.count)
		refill(j);
	if (!j->queue.count)
		return false;
	const QueuedRecord record = j->queue.at[j->given++];

	selection_start(j->selection, fields);
	if (is_object(record.value) || json_object_is_type(record.value, json_type_array)) {
		take_fields(j, record, fields);
	} else if (json_object_is_type(record.value, json_type_string) && !j->selection->width) {
		j->texts[0].count = 0;
		json_field_spell(record.value, true, &j->texts[0]);
		ARRAY_PUSH(*fields, buffer_span(&j->texts[0]));
	} else if (record.value) {
		refuse(j, record.line, "expected %s",
		       j->selection->width ? "an object or an array" : "an object or a string");
	}
	return true;
}

void json_records_close(JsonRecords *j)
{
	release(j);
	json_values_close(&j->values);
	for (size_t i = 0; i < MAX(j->selection->choices.count, 1U); i++)
		free(j->texts[i].at);
	free(j->held.at);
	free(j->queue.at);
	free(j->wrapper.at);
	free(j->names);
	free(j->seen);
	free(j->texts);
	free(j->first.paths.at);
	free(j->first.in_array);
	free(j);
}
