/* fused_attention.h: softmax(scale Q K') V as matrix products, for blocks of queries whose ranges start together.
 *
 * The weights are never kept: backward finds them again. So memory grows with a sequence's length, not its square.
 */
#pragma once
#include "kernel/attention.h"
#include "kernel/packed.h"
#include "kernel/pointwise.h"

typedef struct {
	Mat queries, keys, values, result;
} AttentionOperands;

/* A number that is added to each score, by how far its key lies from its query. {0} adds nothing. */
typedef struct {
	Mat value, grad;      /* [heads, 2 n] for a key's position less the query's, from -n up; `grad` may be absent */
	const int *positions; /* of each query, counted from the start of its range */
} DistanceBias;

typedef struct {
	AttentionRanges keys, values; /* two ranges either start together or have no row in common */
	Mask dropout;                 /* on the weights */
	DistanceBias bias;
	Precision precision; /* 32 or 16, of the larger products that lead to the result */
} FusedAttention;

/* Sets x.result. Given `gradients`, it adds to their other three members from gradients->result instead. */
void fused_attention(AttentionOperands x, const AttentionOperands *gradients, FusedAttention a);
