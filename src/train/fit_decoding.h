/* fit_decoding.h: chooses how gen decodes a seq2seq model, by what it writes for the held-out sources. */
#pragma once
#include "data/corpus.h"
#include "metric/metric.h"
#include "model/model.h"

/* Takes over what was fitted for the model that `m` starts from, and adds the corpus's target words. */
void decoding_inherit(Model *m, Model *init, Corpus *c);
/* Sets the beam, the length penalty, coverage and the penalty for novel words, unless there is too little to judge by.
 * `metric` is NULL for the mean of BLEU and ROUGE-1. `epochs` is how long the model has trained, of which this takes
 * about a tenth at most; 0 says that the run has nothing else to do.
 */
void decoding_fit(Model *m, Corpus *c, const Metric *metric, uint64_t epochs);
