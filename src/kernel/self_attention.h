/* self_attention.h: a transformer's attention, softmax(Q K' / sqrt(width)) V for each head of each sequence.
 *
 * The weights are never kept: backward finds them again. So memory grows with a sequence's length, not its square.
 */
#pragma once
#include "kernel/pointwise.h"

/* One sequence. The queries belong to the last of the positions that have keys and values. */
typedef struct {
	Mat queries, keys, values, result;
} AttentionViews;

typedef struct {
	int count;   /* columns are split evenly among them */
	bool causal; /* a position sees no later one */
	Mask mask;   /* for dropout on the weights */
} Heads;

void self_attention(const AttentionViews *sequences, int count, Heads heads);
/* Given the gradient of each result, adds to the other three. */
void self_attention_backward(const AttentionViews *sequences, const AttentionViews *gradients, int count, Heads heads);
