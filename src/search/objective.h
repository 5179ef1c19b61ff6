/* objective.h: finding the objective in what a command prints, a line at a time.
 *
 * It is the best value in one column of the last TSV report, or a last line that holds just a number; or else the
 * last number that a pattern or a JSON key finds.
 */
#pragma once
#include "search/extract.h"
#include "search/trial.h"

#define OBJECTIVE_MAX_LINE (1 << 16) /* a longer line is neither a number nor part of a report */

/* Start with {.goal = g}. */
typedef struct {
	const Goal *goal;
	bool trusted;     /* the goal's direction is not checked against its name */
	Pattern *pattern; /* once it is needed */
	Buffer line;      /* so far */
	Buffer heading;   /* a line with tabs and no number: a header, if a row follows it */
	Buffer header;    /* of the current report */
	size_t reports, width, rows;
	size_t column; /* `width` if the report lacks it */
	double lowest;
	Curve curve;
	char *doubt; /* why the current report cannot be used, or NULL */
	bool ends_in_number;
	double number;
} Objective;

typedef enum { OBJECTIVE_FOUND, OBJECTIVE_MISSING, OBJECTIVE_AMBIGUOUS } Finding;

/* Takes bytes from `output` up to the next row of a curve, and returns false if they ran out first. */
bool objective_read(Objective *o, Span *output);
/* At the output's end: the loss or, unless it was found, a reason that lasts until objective_free. */
Finding objective_end(Objective *o, double *loss, const char **reason);
void objective_free(Objective *o);
