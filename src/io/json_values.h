/* json_values.h: the values of a JSON array, or values one after another, parsed one at a time by json-c.
 *
 * Unlike Jansson, json-c reads what Python writes: NaN, half a surrogate pair, a repeated key.
 * An integer that may not fit 64 bits is given as the string of its digits.
 * Their headers cannot be included together, so json-c's stay out of ours.
 */
#pragma once
#include "base/buffer.h"
#include "io/reader.h"

typedef struct json_object JsonValue; /* NULL is null */

typedef struct {
	Reader *in;
	bool keeps_arrays; /* an outermost array is a value, and not a list of them */
	bool in_list;      /* the latest value is an item of such a list */
	size_t line;       /* where the latest value starts */
	Span rest;         /* of the current line, with its end */
	Buffer respelt;    /* the current line, if json-c would misread it as it is */
	struct json_tokener *tokener;
} JsonValues;

JsonValues json_values_open(Reader *in, bool keeps_arrays); /* `in` is borrowed */
bool json_values_next(JsonValues *j, JsonValue **value);    /* false at the end; the caller puts the value */
void json_values_close(JsonValues *j);
