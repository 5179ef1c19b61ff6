/* json_records.h: records from a JSON array or from JSON Lines, one parsed at a time.
 *
 * A record is an object, an array (with fields chosen by number) or a lone string. Null and a missing key are empty
 * fields; an array of strings is their lines. A name that no record of the file has is an error.
 */
#pragma once
#include "io/reader.h"
#include "io/selection.h"

typedef struct JsonRecords JsonRecords;

/* `lines` says that an outermost array may be a record and not a list of them. Unless `sparse` is set, the first record
 * must have every field, so that a misspelt name is found at once. The pointers are borrowed.
 */
JsonRecords *json_records_open(Reader *in, const Selection *selection, bool lines, bool sparse);
bool json_records_next(JsonRecords *j, SpanList *fields); /* valid until the next call */
void json_records_close(JsonRecords *j);
