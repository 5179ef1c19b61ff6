/* json_config.h: the settings in a JSON file, by keys such as "model.type".
 *
 * A null is a missing value, and so is every value of a missing file. A value of the wrong type exits, naming its key.
 */
#pragma once
#include "base/span.h"
#include "io/json_file.h"

typedef struct {
	json_t *values; /* NULL if there is no such file */
	const char *folder, *file;
} JsonConfig;

/* A setting of which only some values are supported. A table of them ends in {0}. */
typedef struct {
	const char *key;
	const char *allowed; /* a JSON array, in which null stands for a missing value too */
} JsonRule;

/* Borrows both names; the caller releases `values`. Numbers are read as reals, since transformers writes "no limit" as
 * an integer of 31 digits.
 */
JsonConfig json_config_open(const char *folder, const char *file);
json_t *json_config_at(JsonConfig s, const char *key); /* NULL if it is missing */
bool json_config_flag(JsonConfig s, const char *key, bool otherwise);
int json_config_count(JsonConfig s, const char *key, int otherwise); /* a whole number above 0 */
const char *json_config_text(JsonConfig s, const char *key);         /* NULL if it is missing */
/* "FOLDER/FILE: KEY VALUE is not supported", and then the advice, which brings its own punctuation. */
_Noreturn void json_config_refuse(JsonConfig s, const char *key, const char *advice);
void json_config_check(JsonConfig s, const JsonRule *rules, const char *advice);

static inline Span json_span(const json_t *value) /* empty if the value is no string */
{
	return json_is_string(value) ? (Span){json_string_value(value), json_string_length(value)} : span_of("");
}
