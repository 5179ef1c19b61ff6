/* ops.h: the row-wise ops. A row is a token; a batch's sequences lie end to end, with no padding.
 *
 * Arrays handed to an op must last until the backward pass: take them from the tape's arena.
 */
#pragma once
#include "kernel/pointwise.h"
#include "kernel/rows.h"
#include "nn/tape.h"

typedef struct {
	Tensor *w; /* [out, in], unless it is by_input */
	Tensor *b; /* [1, out], or NULL */
} Linear;

typedef struct {
	Tensor *gain, *bias; /* [1, cols]; the gain is stored less 1, so that zeros are the identity */
	float epsilon;       /* added to the variance */
} Norm;

static inline const float *linear_bias(Linear p)
{
	return p.b ? p.b->value.data : NULL;
}

Tensor *linear(Tape *t, Tensor *x, Linear p);            /* x W' + b */
Tensor *add(Tape *t, Tensor *x, float scale, Tensor *z); /* x + scale z; x may be NULL */
Tensor *activate(Tape *t, Tensor *x, Activation f);
Tensor *layer_norm(Tape *t, Tensor *x, Norm p);
/* Zeroes a share of x and scales up the rest. `groups` is as in Mask. */
Tensor *dropout(Tape *t, Tensor *x, double rate, const int *groups);

/* [rows, parts x cols]: `parts` rows of x side by side, as in mat_gather. Embedding and convolution both start here. */
Tensor *gather(Tape *t, Tensor *x, const int *index, int rows, int parts);
Tensor *pool(Tape *t, Tensor *x, const Interval *ranges, int rows); /* column maxima over each range */
Tensor *concat(Tape *t, Tensor *left, Tensor *right);
Tensor *columns(Tape *t, Tensor *x, int from, int count); /* a view */
Tensor *reshape(Tape *t, Tensor *x, int rows, int cols);  /* a view of a tensor with no gaps between its rows */

/* For other ops: adds the gradients of y = x W' + b, given dy and W packed backwards. */
void linear_gradients(Tape *t, Mat x, Mat dx, Linear p, Packed w, Mat dy);
