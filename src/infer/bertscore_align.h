/* bertscore_align.h: how alike BERT finds the pieces of hypotheses and their references, for BERTScore. */
#pragma once
#include "kernel/matmul.h"
#include "metric/parallel_reader.h"

typedef struct BertAligner BertAligner;

/* Borrows the reader, which has this many systems. A `*layer` below 0 is set to three quarters of the model's. */
BertAligner *bert_aligner_open(const char *model_path, int *layer, Precision precision, ParallelReader *reader,
                               size_t systems);
const MetricInput *
bert_aligner_next(BertAligner *m); /* as parallel_reader_next, with each line's likenesses; it reads ahead */
void bert_aligner_close(BertAligner *m);
