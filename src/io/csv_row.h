/* csv_row.h: the cells of one row of CSV or TSV, parsed a line at a time. {0} with a delimiter is ready for use. */
#pragma once
#include <csv.h>

#include "base/buffer.h"
#include "base/scan.h"

typedef struct {
	char delimiter;
	bool quoting;   /* CSV's rules; without them a quote is an ordinary character and a row is one line */
	bool padded;    /* spaces around the cells are no part of them */
	SpanList cells; /* of a complete row; valid until the next line is read or fed */
	bool open;      /* the row goes on in the next line */
	struct csv_parser parser;
	Buffer bytes;
} Row;

/* False if text follows a closing quote, after which the row can only be freed. `quoting` may change between rows. */
bool row_feed(Row *r, Span line);
void row_free(Row *r);
