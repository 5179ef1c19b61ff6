#include "infer/score_batch.h"

#include <float.h>

#include "kernel/softmax.h"

enum { BATCH_TOKENS = 1 << 14, SOURCE_WEIGHT = 2 /* a source is read whole, and a target a slice at a time */ };

bool targets_have_room(const Targets *batch, const Model *m)
{
	size_t tokens = 0;

	for (const Sequence *item = batch->items; item < batch->items + batch->count; item++)
		tokens += (size_t)item->to + SOURCE_WEIGHT * (size_t)item->source_length;
	return batch->count < predict_items(m) && tokens < BATCH_TOKENS;
}

static float above_zero(float probability)
{
	return probability < FLT_MIN ? FLT_MIN : probability; /* NaN stays */
}

typedef struct {
	TargetScore *scores;
	int asked; /* the position of the first */
} Judging;

static void judge(void *context, const Distribution *prediction)
{
	const Judging *judging = (const Judging *)context + prediction->item;
	const Position q = prediction->question;
	const Id target = q.item->ids[q.position + 1];

	judging->scores[q.position - judging->asked] = (TargetScore){
		above_zero(prediction->p[target]), row_best(prediction->p, prediction->outcomes) == (int)target};
}

static void judge_by_ngrams(const Backoff *ngrams, const Sequence *items, int count, TargetScore *scores)
{
	for (const Sequence *item = items; item < items + count; item++)
		for (size_t length = 1; length <= (size_t)item->to; length++)
			*scores++ = (TargetScore){
				above_zero(backoff_probability(ngrams, item->ids, length, item->ids[length])), false};
}

void targets_judge(Targets *batch, const Model *m, Tape *t, bool rank)
{
	Sequence items[PREDICT_ITEMS];
	Cache states[PREDICT_ITEMS] = {0};
	Judging judgings[PREDICT_ITEMS];
	size_t asked = 0;

	for (const Sequence *item = batch->items; item < batch->items + batch->count; item++)
		asked += (size_t)(item->to - item->asked);
	ARRAY_RESERVE(batch->scores, asked);
	if (!m->architecture && !rank) {
		judge_by_ngrams(m->head.ngrams, batch->items, batch->count, batch->scores.at);
		return;
	}
	TargetScore *next = batch->scores.at;

	for (int i = 0; i < batch->count; i++) {
		items[i] = batch->items[i];
		items[i].state = &states[i];
		judgings[i] = (Judging){next, items[i].asked};
		next += items[i].to - items[i].asked;
	}
	predict(m, t, items, batch->count, judge, judgings, false);
	for (int i = 0; i < batch->count; i++)
		state_free(&states[i]);
}

void targets_free(Targets *batch)
{
	for (int i = 0; i < PREDICT_ITEMS; i++)
		example_free(&batch->examples[i]);
	free(batch->scores.at);
}
