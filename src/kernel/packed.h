/* packed.h: the right operand of a matrix product, laid out for it at some precision. */
#pragma once
#include "kernel/mat.h"

typedef enum {
	PRECISION_32, /* floats */
	PRECISION_16, /* both operands as 16-bit integers: see quantise.h */
	PRECISION_8,  /* both as 8-bit integers: see int8.h */
} Precision;

typedef struct {
	Mat source;
	bool transposed;
	Precision precision;
	float *panels;
} Packed;

static inline int packed_depth(Packed b)
{
	return b.transposed ? b.source.cols : b.source.rows;
}

static inline int packed_width(Packed b)
{
	return b.transposed ? b.source.rows : b.source.cols;
}

size_t packed_floats(Mat b, bool transposed, Precision precision); /* the storage that mat_pack needs */
/* B, or B' if `transposed`. It borrows `storage`, and `b` too if that needs no storage. */
Packed mat_pack(Mat b, bool transposed, Precision precision, float *storage);
