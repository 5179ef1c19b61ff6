/* json_field.h: finding a field in a JSON record, by a key or a path such as "a.b", and spelling it as text. */
#pragma once
#include "base/buffer.h"
#include "io/json_values.h"

typedef enum { JSON_FIELD_FOUND, JSON_FIELD_ABSENT, JSON_FIELD_AMBIGUOUS } JsonFieldStatus;

/* Keys match as names do in selection.h, and one that holds a dot is preferred to a path. A step of digits counts an
 * array's items from 1.
 */
JsonFieldStatus json_field_find(JsonValue *record, Span path, JsonValue **value);
/* Appends the paths of the record's fields, each with an LF after it. `into_arrays`: an array of objects stands for
 * the fields of its first item.
 */
void json_field_list(JsonValue *record, bool into_arrays, Buffer *paths);
bool json_field_in_array(JsonValue *value, Span key); /* whether an object inside some array has this key */

/* Appends the value's text, and returns NULL or else why it has none, to follow "the field 'x' ". An array gives its
 * items: as lines unless `prose` is set, and then as sentences, or as words if that is what they look like.
 */
const char *json_field_spell(JsonValue *value, bool prose, Buffer *text);
