/* format.h: the formats that tok reads, and what a file's name says about it. */
#pragma once
#include <stdbool.h>

/* Those from FORMAT_TEXT to FORMAT_HTML are in the order of tok's names for them. */
typedef enum {
	FORMAT_UNKNOWN = -1,
	FORMAT_TEXT, /* a line is one field, whatever tabs it holds */
	FORMAT_TSV,
	FORMAT_CSV,
	FORMAT_JSON,
	FORMAT_JSON_LINES,
	FORMAT_CONLL,
	FORMAT_PARAGRAPHS,
	FORMAT_MARKDOWN,
	FORMAT_HTML,
	FORMAT_TOKENS, /* tok's own output: any number of fields in a line */
} Format;

static inline bool format_has_markup(Format f)
{
	return f == FORMAT_MARKDOWN || f == FORMAT_HTML;
}

/* These disregard a last extension that names a compression. */
Format format_by_name(const char *path);
bool format_same_stem(const char *a, const char *b); /* the names differ in their extensions alone, as a.de and a.en */
