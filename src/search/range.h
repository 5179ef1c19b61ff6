/* range.h: the values that a parameter may take, laid out along [0, 1].
 *
 * A value is a double: the number itself, or the index of a choice.
 */
#pragma once
#include <stdbool.h>

#include "base/buffer.h"
#include "base/number.h"
#include "base/table.h"

typedef struct {
	char *name;
	double low, high; /* inclusive */
	double step;      /* between values, or their ratio if logarithmic; 0 if any value will do */
	bool whole, logarithmic;
	bool unordered; /* choices other than a rising or falling list of numbers */
	Table choices;  /* empty for a range of numbers */
} Range;

/* Reads NAME=LOW:HIGH[:STEP][:int][:log] or NAME=A,B,... Returns NULL, or what is wrong. Always call range_free. */
const char *range_parse(Range *r, const char *text);
void range_free(Range *r);

double range_count(const Range *r);                  /* of its values; infinite for reals */
double range_value(const Range *r, double position); /* reals are rounded to five digits or so of the range's width */
double range_position(const Range *r, double value);
bool range_holds(const Range *r, double value);
char *range_format(const Range *r, double value);                 /* the caller frees it */
bool range_read(const Range *r, const char *text, double *value); /* false if it is not in the range */
