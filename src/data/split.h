/* split.h: setting some of the input aside to judge a model by. */
#pragma once
#include "data/corpus.h"

/* Moves about this share of the training records to the held-out ones, in runs of neighbours. A record that is
 * also in the training part stays there, so a small or repetitive text may have none held out.
 */
void split_corpus(Corpus *c, double share);
/* A word of a one-field text that then falls below min-count in the training part is marked `unlearnt`, unless its id
 * is below `first_new`. In fresh text its like would be unknown, whereas here its loss only grows as training goes on,
 * so it is left out of the held-out figures.
 */
void split_mark_unlearnt(Corpus *c, const Vocab *words, int min_count, Id first_new);
