/* checkpoint.h: everything that a run needs to carry on, as a model file with further tensors.
 *
 * The model in it is the one kept so far, so gen and score can use a checkpoint as it is.
 */
#pragma once

#include "train/optimiser.h"

/* Where a run has got to. */
typedef struct {
	uint64_t fingerprint; /* of the text and the starting weights */
	uint64_t epoch;       /* those finished */
	uint64_t cursor;      /* segments done of the next */
	uint64_t step;
	uint64_t best_epoch; /* 0 for none */
	double best_loss;
	LossStats stats; /* of this epoch so far */
	double epoch_seconds, seconds;
	Buffer report; /* its rows so far */
	Mat kept;      /* the weights to be written; the model holds their n-gram shares */
} TrainState;

void checkpoint_save(const char *path, const Model *m, const Optimiser *o, const TrainState *run);
/* Restores all three, which are set up as for a fresh start. A checkpoint of other text or settings exits. */
void checkpoint_load(const char *path, Model *m, const Optimiser *o, TrainState *run);
