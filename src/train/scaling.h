/* scaling.h: how many workers a run gets by default, and the batch that they share. */
#pragma once
#include "data/corpus.h"
#include "model/model.h"

/* The records in a step. It is the recipe's batch, unless that is too small to share and the run has steps to spare. */
int scaling_batch(const Model *m, const Corpus *c, int workers);
/* As many as use these cores well, and neither make the model worse nor need much memory. */
int scaling_usual_workers(const Model *m, const Corpus *c, int cores);
