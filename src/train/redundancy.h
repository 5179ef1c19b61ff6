/* redundancy.h: whether an extract model should pass over sentences that repeat others.
 *
 * That pays where summaries are written to cover a story, and costs where they gather its central sentences.
 */
#pragma once
#include "data/corpus.h"
#include "model/model.h"

/* Gives the model a rule against repeats if its summaries of the held-out records then come nearer the oracle's. */
void redundancy_fit(Model *m, Corpus *c);
