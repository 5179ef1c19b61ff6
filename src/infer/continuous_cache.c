/* Cosines around the mean take the place of the paper's dot products, so that one sharpness suits any network. */
#include "infer/continuous_cache.h"

#include <float.h>
#include <math.h>

#include "kernel/attention.h"
#include "kernel/rows.h"
#include "kernel/softmax.h"

#define SHARPNESS 10.f    /* by which a cosine is multiplied before the softmax */
#define USUAL_COSINE 0.6f /* of the nearest state */
#define RECENT 200.f      /* in tokens: a vote of this age counts half */

static void set_present(ContinuousCache *c, Mat state)
{
	if (!c->states.data) {
		float *rows = memory_aligned((size_t)(MOST_VOTES + 2) * (size_t)state.cols, sizeof(float));

		c->states = mat_of(rows, MOST_VOTES, state.cols);
		c->mean = mat_rows(c->states, MOST_VOTES, 1);
		c->present = mat_rows(c->states, MOST_VOTES + 1, 1);
	}
	mat_sum(c->present, state, -1, c->mean);
	mat_add(c->mean, 1 / (float)MIN(c->count + 1, MOST_VOTES), c->present);
	mat_sum(c->present, (Mat){0}, 1 / sqrtf((float)mat_sum_squares(c->present) + FLT_MIN), c->present);
}

void continuous_cache_votes(ContinuousCache *c, Mat state, Votes *v)
{
	set_present(c, state);
	v->count = (int)MIN(c->count, MOST_VOTES);
	if (!v->count)
		return;
	const Mat scores = mat_of(v->weights, 1, v->count);

	mat_fill(scores, 0);
	attention_dot(
		scores, c->present, c->states,
		(AttentionRanges){.ranges = &(Interval){0, v->count}, .heads = 1, .kv_heads = 1, .scale = SHARPNESS});
	v->evidence = (v->weights[row_best(v->weights, v->count)] / SHARPNESS - USUAL_COSINE) * 5;
	mat_softmax(scores, scores, 1);
	for (int i = 0; i < v->count; i++)
		v->weights[i] *= RECENT / (RECENT + (float)((c->count - 1 - (size_t)i) % MOST_VOTES));
	memcpy(v->ids, c->ids, (size_t)v->count * sizeof *v->ids);
}

void continuous_cache_add(ContinuousCache *c, Id id)
{
	const int row = (int)(c->count++ % MOST_VOTES);

	mat_copy(mat_rows(c->states, row, 1), c->present);
	c->ids[row] = id;
}

void continuous_cache_free(ContinuousCache *c)
{
	free(c->states.data);
}
