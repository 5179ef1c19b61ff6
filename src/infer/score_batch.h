/* score_batch.h: a batch of texts that are already written, and a model's verdict on each of their words. */
#pragma once
#include "data/example.h"
#include "infer/predictor.h"

typedef struct {
	float probability; /* above 0 */
	bool best;
} TargetScore;

/* {0} is empty, and so is one whose `count` is set to 0. To add a text, fill examples[count] and append its item, which
 * has no state and is fed from its start.
 */
typedef struct {
	Example examples[PREDICT_ITEMS];
	Sequence items[PREDICT_ITEMS];
	int count;
	ARRAY(TargetScore) scores; /* on the word after each asked position, item after item */
} Targets;

bool targets_have_room(const Targets *batch, const Model *m);
void targets_judge(Targets *batch, const Model *m, Tape *t, bool rank); /* without `rank`, `best` may be left false */
void targets_free(Targets *batch);
