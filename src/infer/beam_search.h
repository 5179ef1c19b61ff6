/* beam_search.h: continuing a batch of prompts, greedily, by beam search or by sampling.
 *
 * All three are one search. A beam of width k keeps the k best continuations going, and the k best that have ended,
 * which are ranked by score over length to the power of the length penalty. A score is a log-probability less the
 * penalties of logit_rules.h, plus any coverage. The search stops by a rule of BeamStopping, as transformers' does,
 * however many outputs are wanted. Greedy decoding is a beam of 1, and so is each sample.
 */
#pragma once
#include "infer/decoding.h"
#include "infer/predictor.h"

/* Prompt i is record number `first_record` + i, which with the seed fixes its samples. Fills d->outputs outputs for
 * each prompt, best first; the caller frees their ids. No two outputs of a beam have the same text, unless there are
 * too few: the rest are then the bare prompt, with probability 0.
 */
void beam_search(Predictor *p, const Decoding *d, const Prompt *prompts, int count, uint64_t first_record,
                 Output *outputs);
