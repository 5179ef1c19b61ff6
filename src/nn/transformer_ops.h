/* transformer_ops.h: the ops that only some transformers use. */
#pragma once
#include "nn/attention.h"
#include "nn/ops.h"

Tensor *rms_norm(Tape *t, Tensor *x, Norm p);    /* which has no bias */
Tensor *multiply(Tape *t, Tensor *x, Tensor *z); /* entry by entry, as a gate does */
Tensor *rope(Tape *t, Tensor *x, Mat turns);     /* see rope_turns */

/* T5's position bias (Raffel et al., 2020): a learnt number for each head and each bucket of distances. */
typedef struct {
	Tensor *table;    /* [buckets, heads] */
	int max_distance; /* from here on, all distances share a bucket */
	bool both_ways;   /* half of the buckets are for later keys */
} RelativeBias;

/* For queries at these positions, where every query and key is at a position below `length`. */
DistanceBias relative_bias(Tape *t, RelativeBias p, const int *positions, int length);
