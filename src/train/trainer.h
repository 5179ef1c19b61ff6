/* trainer.h: the epoch loop. */
#pragma once
#include "data/corpus.h"

typedef struct {
	const char *output;
	bool resume;
	double seconds;     /* 0 for no limit */
	TextList snapshots; /* epochs */
	TextList refine;    /* weights */
	int refine_trials;
} TrainOptions;

/* Trains the model, writes the report to stdout and the model to o->output. SIGINT and SIGTERM leave a checkpoint and
 * end the process.
 */
void train(Model *m, Corpus *c, const TrainOptions *o);
