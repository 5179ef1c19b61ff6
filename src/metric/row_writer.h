/* row_writer.h: writes rows of named fields, as TSV under a header or as JSON Lines. Name `out` and `json` to set one
 * up.
 *
 * In TSV every row must have the fields of the first. A name comes in two parts, which a dot joins; either may be NULL.
 */
#pragma once
#include "base/buffer.h"
#include "io/output.h"

typedef struct {
	FILE *out;
	bool json;
	size_t rows; /* that have been ended */
	Buffer header, row;
} RowWriter;

void row_writer_text(RowWriter *w, const char *name, const char *part, Span text);
/* NaN leaves the field empty. JSON has null for that, and for an infinity. */
void row_writer_number(RowWriter *w, const char *name, const char *part, double value, int digits);
void row_writer_end(RowWriter *w); /* writes the row */
void row_writer_free(RowWriter *w);
