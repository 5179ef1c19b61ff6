/* delimited.h: records from CSV and TSV.
 *
 * If fields are chosen by name, the header is the first line that has them all, and it also tells the delimiter. Every
 * row must be as wide as the header, or as the first row. Blank rows are dropped from CSV and are empty records in TSV.
 */
#pragma once
#include "io/reader.h"
#include "io/selection.h"

typedef struct Delimited Delimited;

/* The pointers are borrowed. If the format was `guessed`, TSV that looks like CSV from start to end gets a warning. */
Delimited *delimited_open(Reader *in, const Selection *selection, bool csv, bool guessed);
bool delimited_next(Delimited *d, SpanList *fields); /* valid until the next call */
void delimited_close(Delimited *d);
