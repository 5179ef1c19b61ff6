/* attention.h: scaled dot-product attention, and its two halves for pointers and weighted sums. */
#pragma once
#include "kernel/fused_attention.h"
#include "nn/tape.h"

/* The rows that each of `count` queries may look at. */
typedef struct {
	Tensor *rows;
	const Interval *ranges; /* of rows, one for each query; their ends never fall */
	int count;
	const RowView *cached; /* as in AttentionRanges; only while no gradient is recorded */
} Context;

typedef struct {
	Tensor *queries;
	Context keys, values;     /* with the same ranges */
	int heads, kv_heads;      /* 0 key-value heads means one for each head */
	float scale;              /* 0 means 1 / sqrt(a head's width) */
	Tensor *bias;             /* added to the scores, or NULL */
	DistanceBias by_distance; /* likewise, but only where fused_attention is used */
	double dropout;           /* on the weights */
	bool keep_weights;        /* without this or a bias, ranges must suit fused_attention, which is then used */
} Attention;

typedef struct {
	Tensor *output;
	Tensor *scores, *weights; /* if kept: [count, heads x the widest range], before and after the softmax */
} Attended;

Attended attention(Tape *t, Attention a);
Tensor *attention_scores(Tape *t, Tensor *queries, Context keys);  /* of one head; minus infinity past a range's end */
Tensor *attention_apply(Tape *t, Tensor *weights, Context values); /* of one head: [count, the values' cols] */
Tensor *softmax(Tape *t, Tensor *scores, int heads);

static inline Context context_with(Context c, Tensor *rows)
{
	return (Context){.rows = rows, .ranges = c.ranges, .count = c.count};
}

Context context_columns(Tape *t, Context c, int from, int count);
Context context_copied(Tape *t, Context c);                 /* with any cached rows copied into `rows`, for other ops */
Tensor *context_at(Tape *t, Context c, const int *offsets); /* one row of each range */
Tensor *context_ends(Tape *t, Context c, bool last);
