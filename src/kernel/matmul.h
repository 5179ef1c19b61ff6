/* matmul.h: matrix products.
 *
 * The right operand is packed first, so a weight is laid out once for all the products of a step, or of a whole run of
 * decoding. Its precision is that of the product. The portable path has only PRECISION_32, and uses it for all.
 */
#pragma once
#include "kernel/packed.h"

void matmul_bias(Mat c, Mat a, Packed b, const float *bias); /* C = A B + bias, a row, or NULL for none */
void matmul_add(Mat c, Mat a, Packed b);                     /* C += A B  */
void matmul_add_tn(Mat c, Mat a, Packed b); /* C += A' B; not at PRECISION_8, as only gradients need it */
