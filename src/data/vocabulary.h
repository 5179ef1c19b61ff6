/* vocabulary.h: building a model's words and labels by counting the corpus. */
#pragma once
#include "data/corpus.h"

void vocabulary_extend(const Corpus *c, Vocab *words, int min_count, int most_ids); /* adds the commonest words */
void vocabulary_extend_labels(const Corpus *c, Vocab *labels);                      /* adds every word of the targets */
/* The share of a one-field text that is not in the words which vocabulary_extend would give. With a `min_count` of 2,
 * that is about the share of further text that is in new words (Good, 1953).
 */
double vocabulary_unknown_share(const Corpus *c, int min_count, int most_ids);
/* Each output's share of the targets, smoothed to be above 0. The caller frees it. */
double *vocabulary_frequencies(const Corpus *c, const Vocab *outputs);
