/* mix.h: the Kneser-Ney model that is mixed with a network, and its share. */
#pragma once
#include "data/corpus.h"
#include "model/model.h"

/* Gives the model n-grams from the training records, and from the held-out ones too if `all`. Does nothing without
 * --mix.
 */
void mix_estimate(Model *m, Corpus *c, bool all);
/* Sets the shares that suit the held-out records best, or a usual one if there are none. */
void mix_fit(Model *m, Corpus *c);
