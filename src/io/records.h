/* records.h: the records of a list of files, in any of the formats that tok reads. Bad input exits, naming the line. */
#pragma once
#include "io/reader.h"
#include "io/selection.h"

typedef enum {
	FORMAT_BY_NAME = -1, /* by each file's extension */
	FORMAT_TEXT,         /* a line is one field, whatever tabs it holds */
	FORMAT_TSV,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_JSON_LINES,
	FORMAT_WHOLE,  /* a file is one field */
	FORMAT_TOKENS, /* tok's own output: any number of fields in a line */
} Format;

typedef struct {
	Format format;
	Selection selection;
	const char *encoding; /* NULL for UTF-8 */
	bool tabbed;          /* several fields are expected, so a file with no telling extension is TSV */
	bool paste;           /* the files are the fields of one record, line by line */
	bool sparse;          /* see json_records_open */
} RecordSettings;

typedef struct Records Records;

Records *records_open(char *const *paths, const RecordSettings *settings); /* both are borrowed until close */
/* False at the end. The fields are valid until the next call. A blank record whose width is not known has none. */
bool records_next(Records *r, SpanList *fields);
const Reader *records_reader(const Records *r); /* of the latest record */
bool records_ready(const Records *r);           /* false if the next record would have to be waited for */
void records_close(Records *r);
