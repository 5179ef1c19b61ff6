#include "io/json_config.h"

#include <limits.h>

#include "base/fail.h"

JsonConfig json_config_open(const char *folder, const char *file)
{
	JsonConfig s = {.folder = folder, .file = file};

	if (folder_holds(folder, file))
		s.values = json_file_read(folder, file, JSON_OBJECT, JSON_DECODE_INT_AS_REAL);
	return s;
}

json_t *json_config_at(JsonConfig s, const char *key)
{
	json_t *value = s.values;

	for (Span rest = span_of(key), part; span_field(&rest, '.', &part);)
		value = json_object_getn(value, part.data, part.size);
	return json_is_null(value) ? NULL : value;
}

void json_config_refuse(JsonConfig s, const char *key, const char *advice)
{
	const json_t *value = json_config_at(s, key);
	const char *shown = value ? json_dumps(value, JSON_ENCODE_ANY) : NULL;

	fail("%s/%s: %s %.*s is not supported%s", s.folder, s.file, key, SPAN_SHOWN(span_of(shown ? shown : "null")),
	     advice);
}

bool json_config_flag(JsonConfig s, const char *key, bool otherwise)
{
	const json_t *value = json_config_at(s, key);

	if (value && !json_is_boolean(value))
		json_config_refuse(s, key, ", only true or false");
	return value ? json_is_true(value) : otherwise;
}

int json_config_count(JsonConfig s, const char *key, int otherwise)
{
	const json_t *value = json_config_at(s, key);
	const double number = json_number_value(value);

	if (value && (number < 1 || number > INT_MAX || number != (int)number))
		json_config_refuse(s, key, ", only a whole number above 0");
	return value ? (int)number : otherwise;
}

const char *json_config_text(JsonConfig s, const char *key)
{
	const json_t *value = json_config_at(s, key);

	if (value && !json_is_string(value))
		json_config_refuse(s, key, ", only a string");
	return json_string_value(value);
}

void json_config_check(JsonConfig s, const JsonRule *rules, const char *advice)
{
	for (const JsonRule *rule = rules; rule->key; rule++) {
		json_t *allowed = json_loads(rule->allowed, JSON_DECODE_INT_AS_REAL, NULL);
		const json_t *value = json_config_at(s, rule->key);
		size_t i = 0;

		while (i < json_array_size(allowed) &&
		       !json_equal(json_array_get(allowed, i), value ? value : json_null()))
			i++;
		if (i == json_array_size(allowed))
			json_config_refuse(s, rule->key, advice);
		json_decref(allowed);
	}
}
