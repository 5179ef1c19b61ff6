/* json_records.h: records from a JSON array, from JSON Lines, or from an array that lies under a key of an object.
 *
 * A record is an object, an array (with fields chosen by number) or a lone string. Null and a missing key are empty
 * fields. A name that no record of the file has is an error.
 */
#pragma once
#include "io/reader.h"
#include "io/selection.h"

typedef struct {
	bool lines;  /* an outermost array may be a record, and not a list of them */
	bool sparse; /* a name may first occur anywhere; else it must do so early, so that a misspelt one is soon found
	              */
	uint64_t copied; /* bit i: field i is no prose, so an array's items are lines. Bit 63 serves the later ones too
	                  */
} JsonSettings;

typedef struct JsonRecords JsonRecords;

JsonRecords *json_records_open(Reader *in, const Selection *selection, JsonSettings settings); /* which it borrows */
bool json_records_next(JsonRecords *j, SpanList *fields); /* valid until the next call */
void json_records_close(JsonRecords *j);
