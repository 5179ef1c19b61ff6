/* matmul.h: matrix products.
 *
 * The right operand is packed first, so a weight is laid out once for all the products of a step, or of a whole run of
 * decoding. Its precision is that of the product. The portable path has only PRECISION_32, and uses it for all.
 */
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

void matmul_bias(Mat c, Mat a, Packed b, const float *bias); /* C = A B + bias, a row, or NULL for none */
void matmul_add(Mat c, Mat a, Packed b);                     /* C += A B  */
void matmul_add_tn(Mat c, Mat a, Packed b);                  /* C += A' B */
