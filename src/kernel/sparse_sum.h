/* sparse_sum.h: adding up gradients of which only some segments are in use, as with the rows of an embedding. */
#pragma once
#include <stdint.h>

#include "kernel/mat.h"

enum { SEGMENT_FLOATS = 256 };

typedef struct {
	Mat values;    /* whose rows are whole segments, with no gaps between them */
	uint8_t *used; /* for each segment: 0 only if it is all zeros */
} SparseMat;

/* The rows first, first + step and so on, below `end`. */
typedef struct {
	int first, step, end;
} Stripes;

static inline size_t sparse_segments(Mat values)
{
	return mat_size(values) / SEGMENT_FLOATS;
}

/* In these rows, adds up the parts in turn from the one after `last` round to that one, and clears them. Row i of the
 * sum goes to part i / `share`, whose marks stay as they were. It gives the sum's sparse_squares. The bits are those of
 * passing the rows round a ring with sparse_pack and sparse_add_packed.
 */
double sparse_collect(const SparseMat *parts, int count, int last, Stripes rows, int share);
double sparse_squares(SparseMat x, Stripes rows); /* their sum */
/* Copies these rows to `message`, as their marks and then the segments in use, and gives its size in bytes. */
size_t sparse_pack(void *message, SparseMat x, Stripes rows, bool clear);
void sparse_add_packed(SparseMat y, Stripes rows, const void *message);
size_t sparse_packed_limit(int rows, int cols); /* in bytes */
