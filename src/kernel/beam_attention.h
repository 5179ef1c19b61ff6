/* beam_attention.h: one step of cross-attention, in which the hypotheses of a beam look at the same source.
 *
 * A source's keys and values are far larger than the CPU's cache, so the time goes in fetching them. They are fetched
 * once, in the order in which they lie, for all the neighbouring queries that share them.
 */
#pragma once
#include "kernel/attention.h"

/* result[i] = softmax(scale queries[i] keys[i]') values[i], for each head. The views are not paged. A query's result
 * does not depend on its neighbours.
 */
void beam_attention(Mat result, Mat queries, const RowView *keys, const RowView *values, int heads, float scale);
