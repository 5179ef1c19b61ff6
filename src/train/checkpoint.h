/* checkpoint.h: everything that a run needs to carry on, as a model file with further tensors.
 *
 * The model in it is the one kept so far, or before there is one the latest, so gen and score can use a checkpoint as
 * it is.
 */
#pragma once

#include "train/optimiser.h"

/* Where a run has got to. */
typedef struct {
	uint64_t fingerprint; /* of the text and the starting weights */
	uint64_t epoch;       /* those finished */
	uint64_t cursor;      /* segments done of the next */
	uint64_t step;
	uint64_t best_epoch;
	int workers; /* now, which need not be as many as at the start */
	/* Of the best epoch, or its --valid-metric signed so that lower is better. It is infinite until a model has
	 * been judged, and NaN if it must be measured again. */
	double best_loss;
	LossStats stats; /* of this epoch so far */
	double epoch_seconds, seconds;
	Buffer report; /* its rows so far */
	Mat kept;      /* the weights to be written; the model holds their n-gram shares */
} TrainState;

/* As model_store, with the number of workers if there are several. */
void checkpoint_store_model(const Model *m, Mat block, const TrainState *run, FrameWriter *w);
void checkpoint_save(const char *path, const Model *m, const Optimiser *o, const TrainState *run, bool back_up);
/* Restores all three, which are set up as for a fresh start. A checkpoint of other text or settings exits, but with
 * `takes_rate` the model takes its learning rate. */
void checkpoint_load(const char *path, Model *m, const Optimiser *o, TrainState *run, bool takes_rate);
