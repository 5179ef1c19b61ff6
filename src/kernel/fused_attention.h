/* fused_attention.h: softmax(scale Q K') V as matrix products, for blocks of queries whose ranges start together.
 *
 * The weights are never kept: backward finds them again. So memory grows with a sequence's length, not its square.
 */
#pragma once
#include "kernel/attention.h"
#include "kernel/pointwise.h"

typedef struct {
	Mat queries, keys, values, result;
} AttentionOperands;

typedef struct {
	AttentionRanges keys, values; /* two ranges either start together or have no row in common */
	Mask dropout;                 /* on the weights */
} FusedAttention;

/* Sets x.result. Given `gradients`, it adds to their other three members from gradients->result instead. */
void fused_attention(AttentionOperands x, const AttentionOperands *gradients, FusedAttention a);
