/* records.h: the records of a list of files, in any of the formats that tok reads. Bad input exits, naming the line. */
#pragma once
#include "io/format.h"
#include "io/reader.h"
#include "io/selection.h"

typedef struct {
	Format format; /* FORMAT_UNKNOWN: by each file's name and first lines */
	Selection selection;
	const char *encoding; /* NULL for UTF-8 */
	bool tabbed;          /* several fields are expected, so a file with no telling extension is TSV */
	bool whole;           /* each file is one record, with one field */
	bool verbatim;        /* Markdown and HTML are text, unless `format` names them */
	bool paste;           /* the files are the fields of one record, line by line */
	bool sparse;          /* as in JsonSettings */
	uint64_t copied;      /* as in JsonSettings */
	bool unwrap;          /* a file that is text only by default is read by paragraphs if it is hard-wrapped */
} RecordSettings;

typedef struct Records Records;

Records *records_open(char *const *paths, const RecordSettings *settings); /* both are borrowed until close */
/* False at the end. The fields are valid until the next call. A blank record whose width is not known has none. */
bool records_next(Records *r, SpanList *fields);
const Reader *records_reader(const Records *r); /* of the latest record */
bool records_ready(const Records *r);           /* false if the next record would have to be waited for */
bool records_are_tokens(const Records *r);      /* the latest record is one sentence, and is already cut into tokens */
bool records_are_parsed(const Records *r);      /* the latest record is of Markdown or HTML, and has no markup left */
void records_close(Records *r);
