#include "infer/score_batch.h"

#include <float.h>

#include "kernel/softmax.h"

enum { BATCH_TOKENS = 1 << 14, SOURCE_WEIGHT = 2 /* a source is read whole, and a target a slice at a time */ };

bool targets_have_room(const Targets *batch, const Model *m)
{
	size_t tokens = 0;

	for (const Item *item = batch->items; item < batch->items + batch->count; item++)
		tokens += (size_t)item->to + SOURCE_WEIGHT * (size_t)item->source_length;
	return batch->count < predict_items(m) && tokens < BATCH_TOKENS;
}

static float above_zero(float probability)
{
	return probability < FLT_MIN ? FLT_MIN : probability; /* NaN stays */
}

typedef struct {
	Verdict *verdicts;
	int asked; /* the position of the first */
} Judging;

static void judge(void *context, const Prediction *prediction)
{
	const Judging *judging = (const Judging *)context + prediction->item;
	const Question q = prediction->question;
	const Id target = q.item->ids[q.position + 1];

	judging->verdicts[q.position - judging->asked] = (Verdict){
		above_zero(prediction->p[target]), row_best(prediction->p, prediction->outcomes) == (int)target};
}

static void judge_by_ngrams(const Backoff *ngrams, const Item *items, int count, Verdict *verdicts)
{
	for (const Item *item = items; item < items + count; item++)
		for (size_t length = 1; length <= (size_t)item->to; length++)
			*verdicts++ = (Verdict){
				above_zero(backoff_probability(ngrams, item->ids, length, item->ids[length])), false};
}

void targets_judge(Targets *batch, const Model *m, Tape *t, bool rank)
{
	Item items[PREDICT_ITEMS];
	State states[PREDICT_ITEMS] = {0};
	Judging judgings[PREDICT_ITEMS];
	size_t asked = 0;

	for (const Item *item = batch->items; item < batch->items + batch->count; item++)
		asked += (size_t)(item->to - item->asked);
	ARRAY_RESERVE(batch->verdicts, asked);
	if (!m->architecture && !rank) {
		judge_by_ngrams(m->head.ngrams, batch->items, batch->count, batch->verdicts.at);
		return;
	}
	Verdict *next = batch->verdicts.at;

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
	free(batch->verdicts.at);
}
