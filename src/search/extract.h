/* extract.h: a number in a line of another program's output, found by a regular expression or by a JSON key. */
#pragma once
#include "text/pattern.h"

typedef struct {
	enum { EXTRACT_NONE, EXTRACT_NUMBER, EXTRACT_UNCLEAR } kind;
	double number;       /* NaN for a value such as null */
	Span label;          /* the key, or the word before the number; it may be empty */
	bool is_step;        /* the line also has a number under the key epoch, step or iteration */
	const char *problem; /* if it is unclear */
} Extracted;

extern const char *const step_names[]; /* NULL-terminated: what a learning curve's first column may be called */

/* Lines are UTF-8. The number is at the first group or, without one, at the end of the match or just after it. */
Extracted extract_by_pattern(Pattern *p, Span line);
/* From the object that starts at the line's first brace. Dots in the key lead into inner objects. */
Extracted extract_by_key(const char *key, Span line);
