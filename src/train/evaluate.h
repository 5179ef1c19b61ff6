/* evaluate.h: a model's exact loss on records of the corpus. */
#pragma once
#include "data/corpus.h"
#include "infer/score_batch.h"

typedef void TokenVisitor(void *context, const Sequence *item, int position, TargetScore score);

/* On all the records, or on about `most_tokens` tokens from records spread evenly among them (0 for all). `visit`, if
 * it is not NULL, sees the verdict on each word.
 */
LossStats evaluate(const Model *m, Tape *t, Corpus *c, Entries records, uint64_t most_tokens, TokenVisitor *visit,
                   void *context);
