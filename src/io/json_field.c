#include "io/json_field.h"

#include <json-c/json.h>
#include <math.h>

#include "base/unicode.h"
#include "io/selection.h"

/* The object's members, in the file's order. */
#define FOR_MEMBERS(member, object)                                                                                    \
	for (const struct lh_entry *member = first_member(object); member; member = lh_entry_next(member)) /* NOLINT   \
	                                                                                                    */

static const struct lh_entry *first_member(JsonValue *value)
{
	return json_object_is_type(value, json_type_object) ? lh_table_head(json_object_get_object(value)) : NULL;
}

static size_t count_items(JsonValue *value)
{
	return json_object_is_type(value, json_type_array) ? json_object_array_length(value) : 0;
}

static JsonFieldStatus find_child(JsonValue *parent, Span name, JsonValue **child)
{
	SpanList keys = {0};

	if (count_items(parent) && scan_number(name) > 0 && (size_t)scan_number(name) <= count_items(parent)) {
		*child = json_object_array_get_idx(parent, (size_t)scan_number(name) - 1);
		return JSON_FIELD_FOUND;
	}
	FOR_MEMBERS(member, parent)
	{
		if (span_is(name, lh_entry_k(member))) {
			*child = lh_entry_v(member);
			return JSON_FIELD_FOUND;
		}
	}
	FOR_MEMBERS(member, parent)
	ARRAY_PUSH(keys, span_of(lh_entry_k(member)));
	const size_t at = selection_find_name(name, &keys);

	if (at < keys.count)
		json_object_object_get_ex(parent, keys.at[at].data, child);
	free(keys.at);
	return at < keys.count ? JSON_FIELD_FOUND : at == SELECTION_ABSENT ? JSON_FIELD_ABSENT : JSON_FIELD_AMBIGUOUS;
}

JsonFieldStatus json_field_find(JsonValue *record, Span path, JsonValue **value)
{
	JsonFieldStatus status = find_child(record, path, value);

	for (size_t dot = 0; status == JSON_FIELD_ABSENT && (dot = scan_for(path, dot, ".")) < path.size; dot++) {
		JsonValue *inner;

		status = find_child(record, span_range(path, 0, dot), &inner);
		if (status == JSON_FIELD_FOUND)
			status = json_field_find(inner, span_skip(path, dot + 1), value);
	}
	return status;
}

static void list_under(JsonValue *object, bool into_arrays, Buffer *prefix, Buffer *paths)
{
	enum { MAX_LISTED = 4096 };
	const size_t size = prefix->count;

	FOR_MEMBERS(member, object)
	{
		JsonValue *value = lh_entry_v(member);

		if (into_arrays && count_items(value))
			value = json_object_array_get_idx(value, 0);
		buffer_add(prefix, span_of(lh_entry_k(member)));
		if (first_member(value)) {
			buffer_put(prefix, '.');
			list_under(value, into_arrays, prefix, paths);
		} else if (paths->count < MAX_LISTED) {
			buffer_add(paths, buffer_span(prefix));
			buffer_put(paths, '\n');
		}
		prefix->count = size;
	}
}

void json_field_list(JsonValue *record, bool into_arrays, Buffer *paths)
{
	Buffer prefix = {0};

	list_under(record, into_arrays, &prefix, paths);
	free(prefix.at);
}

static bool holds_key(JsonValue *value, Span key, bool in_array)
{
	if (in_array && find_child(value, key, &(JsonValue *){NULL}) != JSON_FIELD_ABSENT)
		return true;
	FOR_MEMBERS(member, value)
	if (holds_key(lh_entry_v(member), key, in_array))
		return true;
	for (size_t i = 0; i < count_items(value); i++)
		if (holds_key(json_object_array_get_idx(value, i), key, true))
			return true;
	return false;
}

bool json_field_in_array(JsonValue *value, Span key)
{
	return holds_key(value, key, false);
}

static Span string_of(JsonValue *string)
{
	return (Span){.data = json_object_get_string(string), .size = (size_t)json_object_get_string_len(string)};
}

/* Words are short, and few have a space inside. Length tells the sentences of scripts that are written without spaces.
 */
static bool holds_words(JsonValue *array)
{
	enum { WORDS_FOR_A_SPACE = 4, MEAN_WORD_BYTES = 18 };
	const size_t count = count_items(array);
	size_t spaced = 0, bytes = 0;

	for (size_t i = 0; i < count; i++) {
		JsonValue *item = json_object_array_get_idx(array, i);
		const Span text =
			json_object_is_type(item, json_type_string) ? unicode_strip(string_of(item)) : span_of("");

		if (json_object_is_type(item, json_type_array))
			return false;
		spaced += scan_for(text, 0, " ") < text.size;
		bytes += text.size;
	}
	return spaced * WORDS_FOR_A_SPACE < count && bytes <= count * MEAN_WORD_BYTES;
}

/* A NUL marks a failed stage in our text, so one that a string spells becomes a space. */
static void add_string(Buffer *text, Span string)
{
	for (Span part; span_field(&string, '\0', &part);) {
		buffer_add(text, part);
		if (string.data)
			buffer_put(text, ' ');
	}
}

static const char *spell_array(JsonValue *array, bool prose, Buffer *text)
{
	const Span separator = span_of(!prose ? "\n" : holds_words(array) ? " " : SENTENCE_MARK);
	const char *fault = NULL;

	for (size_t i = 0; i < count_items(array) && !fault; i++) {
		if (i)
			buffer_add(text, separator);
		fault = json_field_spell(json_object_array_get_idx(array, i), prose, text);
	}
	return fault;
}

const char *json_field_spell(JsonValue *value, bool prose, Buffer *text)
{
	switch (json_object_get_type(value)) {
	case json_type_null:
		return NULL;
	case json_type_string:
		add_string(text, string_of(value));
		return NULL;
	case json_type_array:
		return spell_array(value, prose, text);
	case json_type_object:
		return "is nested data, not text: name a key inside it, as in a.b, or flatten it with jq";
	case json_type_double: /* NaN is how pandas spells a missing value; other numbers keep their spelling */
		if (isnan(json_object_get_double(value)))
			return NULL;
		break;
	case json_type_int:
	case json_type_boolean:
		break;
	}
	buffer_add(text, span_of(json_object_get_string(value)));
	return NULL;
}
