/* packed.h: the right operand of a matrix product, laid out for it at some precision. */
#pragma once
#include "kernel/mat.h"

typedef enum {
	PRECISION_32, /* floats */
	PRECISION_16, /* both operands as 16-bit integers: see quantise.h */
	PRECISION_8,  /* the same, with the packed one as 8-bit integers */
} Precision;

typedef struct {
	Mat source;
	bool transposed;
	Precision precision;
	float *panels;
} Packed;

size_t packed_floats(Mat b, bool transposed, Precision precision); /* the storage that mat_pack needs */
/* B, or B' if `transposed`. It borrows `storage`, and `b` too if that needs no storage. */
Packed mat_pack(Mat b, bool transposed, Precision precision, float *storage);
