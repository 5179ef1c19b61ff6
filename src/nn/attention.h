/* attention.h: attention, as match, softmax and blend. A pointer or a plot takes the weights from between them. */
#pragma once
#include "nn/tape.h"

/* What each of `count` queries may look at. */
typedef struct {
	Tensor *rows;
	const Interval *ranges; /* of rows, one for each query; their ends never fall */
	int count;
	const Mat *apart; /* as in Sight; only while nothing is recorded */
} Context;

/* Scaled dot products [count, heads x the widest range], with minus infinity past the end of a range. */
Tensor *attention_scores(Tape *t, Tensor *queries, Context keys, int heads);
Tensor *softmax(Tape *t, Tensor *scores, int heads);
Tensor *attention_apply(Tape *t, Tensor *weights, Context values, int heads); /* [count, values' cols] */

/* Sequences that attend to themselves. */
typedef struct {
	Tensor *queries, *keys, *values;
	const Interval *sequences; /* of their rows */
	int count;
	/* If not NULL, in place of `keys` and `values`: for each sequence both side by side, earlier passes' included.
	 */
	const Mat *remembered;
} Attending;

/* All three steps as one op, which keeps no weights, with dropout on them at this rate while training. */
Tensor *attend(Tape *t, Attending a, int heads, bool causal, double rate);

static inline Context context_with(Context c, Tensor *rows)
{
	return (Context){rows, c.ranges, c.count, NULL};
}

Context context_columns(Tape *t, Context c, int from, int count);
Tensor *context_at(Tape *t, Context c, const int *offsets); /* one row of each range */
Tensor *context_ends(Tape *t, Context c, bool last);
