/* The Head of a pointer-generator, which can copy a word that it attends to.
 *
 *   p(w) = s softmax(x W' + b)[w] + the pointer's weight on the places that hold w
 *
 * The weights, and the softmax's share s among them, are the softmax of Features.pointer (Merity et al., 2017).
 */
#include "layer/softmax_head.h"

/* One position's pointer: weights[0] is the softmax's share, and weights[1 + j] that of ids[j]. */
typedef struct {
	const float *weights;
	const Id *ids;
	int count;
} Places;

static Places places_of(Features f, const Tensor *weights, Positions asked, int i)
{
	const Interval range = f.pointed[asked.at[i].row];

	return (Places){.weights = mat_row(weights->value, i),
	                .ids = position_seen_ids(asked.at[i], range),
	                .count = range.to - range.from};
}

static LossStats loss(const Head *h, Tape *t, Features f, Positions asked, const Shortlist *shortlist, double weight)
{
	const Tensor *pointer = softmax(t, positions_rows(t, asked, f.pointer), 1);
	LossRow *rows = TAPE_NEW(t, LossRow, asked.count);

	for (int i = 0; i < asked.count; i++) {
		const Places places = places_of(f, pointer, asked, i);

		rows[i] = (LossRow){.share = places.weights[0], .smoothing = f.label_smoothing};
		for (int j = 0; j < places.count; j++)
			rows[i].rest += places.ids[j] == position_target(asked.at[i]) ? places.weights[1 + j] : 0;
	}
	LossStats stats = softmax_head_loss((const SoftmaxHead *)h, t, f.x, asked, shortlist, weight, rows);

	for (int i = 0; i < asked.count; i++) {
		const Places places = places_of(f, pointer, asked, i);
		const Id target = position_target(asked.at[i]);
		const int best = row_best(places.weights + 1, places.count);
		const double slope = -weight / MAX(rows[i].total, 1e-30);
		float *gradient = mat_row(pointer->grad, i);

		/* The pointer's best place counts as the first choice if it outweighs the softmax's best word. */
		if (places.weights[1 + best] > rows[i].share * rows[i].best_own)
			stats.right += (places.ids[best] == target) - (rows[i].best == rows[i].target);
		gradient[0] += (float)(slope * rows[i].own);
		for (int j = 0; j < places.count; j++)
			gradient[1 + j] += places.ids[j] == target ? (float)slope : 0;
	}
	return stats;
}

static Mat probabilities(const Head *h, Tape *t, Features f, Positions asked)
{
	const Tensor *pointer = softmax(t, positions_rows(t, asked, f.pointer), 1);
	int outcomes = h->outputs;

	for (const Position *at = asked.at; at < asked.at + asked.count; at++)
		for (int j = 0; j < at->sequence->source_length; j++)
			outcomes = MAX(outcomes, (int)at->sequence->source[j] + 1);
	const Mat p = tape_mat(t, asked.count, outcomes);

	softmax_head_fill((const SoftmaxHead *)h, t, f.x, asked, mat_cols(p, 0, h->outputs));
	mat_fill(mat_cols(p, h->outputs, outcomes - h->outputs), 0);
#pragma omp parallel for if (asked.count > 1)
	for (int i = 0; i < asked.count; i++) {
		const Places places = places_of(f, pointer, asked, i);

		mat_sum(mat_rows(p, i, 1), (Mat){0}, places.weights[0], mat_rows(p, i, 1));
		for (int j = 0; j < places.count; j++)
			mat_row(p, i)[places.ids[j]] += places.weights[1 + j];
	}
	return p;
}

void pointer_head_wrap(SoftmaxHead *h)
{
	h->head.loss = loss;
	h->head.probabilities = probabilities;
}
