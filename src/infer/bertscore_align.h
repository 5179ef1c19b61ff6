/* bertscore_align.h: how alike BERT finds the pieces of hypotheses and their references, for BERTScore. */
#pragma once
#include "kernel/matmul.h"
#include "metric/parallel_reader.h"

typedef struct Matcher Matcher;

/* Borrows the lineup, which has this many systems. A `*layer` below 0 is set to three quarters of the model's. */
Matcher *matcher_open(const char *model_path, int *layer, Precision precision, Lineup *lineup, size_t systems);
const Line *matcher_next(Matcher *m); /* as lineup_next, with each line's likenesses; it reads ahead */
void matcher_close(Matcher *m);
