/* trainer.h: the epoch loop. */
#pragma once
#include "base/option.h"
#include "data/corpus.h"
#include "model/model.h"
#include "train/workers.h"

typedef struct {
	const char *output;
	const char *valid_metric; /* or NULL */
	FILE *report;
	WorkerOptions workers; /* once its `stop` is not 0, the run stops after the current step */
	bool resume;
	bool fine_tunes;           /* the starting model is judged too, as epoch 0 */
	bool takes_rate;           /* a resumed run keeps the rate of its checkpoint, whatever the default is now */
	double checkpoint_seconds; /* the longest time between two checkpoints */
	double seconds;            /* 0 for no limit */
	TextList snapshots;        /* epochs */
	TextList refine;           /* weights */
	int refine_trials;
} TrainOptions;

typedef struct Trainer Trainer;

Trainer *trainer_new(Model *m, Corpus *c, const TrainOptions *o); /* borrows all three; resumes if it is asked to */
/* Runs until the last epoch or o->stop. Either way it leaves a checkpoint, if -o can have one. */
void trainer_run(Trainer *t);
/* Writes the model, removes the checkpoint and frees the trainer. A network that is worse than guessing exits. */
void trainer_finish(Trainer *t);
/* The whole of a run for a rank of MPI that does not lead. */
void trainer_assist(Model *m, Corpus *c, const WorkerOptions *o);
