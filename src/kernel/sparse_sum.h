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

static inline int stripes_count(Stripes s)
{
	return s.first < s.end ? (s.end - s.first - 1) / s.step + 1 : 0;
}

static inline Mat mat_stripes(Mat m, Stripes s)
{
	const int rows = stripes_count(s);

	return (Mat){.data = m.data && rows ? mat_row(m, s.first) : m.data,
	             .rows = rows,
	             .cols = m.cols,
	             .stride = m.stride * s.step};
}

/* In these rows, adds up the other parts in turn from the one after `last`, clears them, and adds the sum to `last`.
 * The result is that of passing the rows round a ring with the next two functions. No `used` changes.
 */
void sparse_collect(const SparseMat *parts, int count, int last, Stripes rows);
/* Copies these rows to `message`, as their marks and then the segments in use, and gives its size in bytes. */
size_t sparse_pack(void *message, SparseMat x, Stripes rows, bool clear);
void sparse_add_packed(SparseMat y, Stripes rows, const void *message);
size_t sparse_packed_limit(int rows, int cols); /* in bytes */
