/* wrapping.h: telling hard-wrapped prose from a file with one text a line, by the shapes of its lines. */
#pragma once
#include "base/span.h"

enum { WRAP_MIN_WIDTH = 18, WRAP_MAX_WIDTH = 200 }; /* in columns; nobody wraps prose outside these */

typedef enum {
	LINE_BLANK,
	LINE_LOWER,    /* its first letter is in lower case */
	LINE_CAPITAL,  /* its first letter is a capital, and not all the others are */
	LINE_CASELESS, /* it starts with a digit, is all in capitals, or is in a script with no case */
} LineStart;

typedef struct {
	LineStart start;
	unsigned indent, width; /* columns before its first character, and up to its last */
	unsigned first_word;    /* columns that it would have added to the line above */
	unsigned inner_stops;   /* sentences that end before the line does */
	bool closed;            /* it ends with a stop, with any closing quotes or brackets after it */
	bool short_stop;        /* that is a full stop after a word short enough to be an abbreviation, as in "Mr." */
	bool hyphenated;        /* it ends with a letter and a hyphen */
	bool leads_on;          /* it ends with a comma or the like */
	bool item;              /* it starts with a bullet, or with a number in a list */
	bool unwrappable;       /* it is too wide for wrapped prose, or has tabs between its words */
} LineShape;

typedef struct {
	bool wrapped;
	bool hyphenates; /* words are broken at the ends of lines, as a typesetter breaks them */
	unsigned width;  /* of a full line */
} Wrapping;

LineShape wrapping_measure(Span line); /* all but `inner_stops`, which only wrapping_detect needs */
unsigned wrapping_count_stops(Span line);
Wrapping wrapping_detect(const LineShape *lines, size_t count);
/* Whether the next line's first word would have fitted in this percentage of the width. */
bool wrapping_fits(const LineShape *line, const LineShape *next, unsigned width, unsigned percent);
