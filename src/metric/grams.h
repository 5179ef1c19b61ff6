/* grams.h: numbers for n-grams. An n-gram is its first n-1 words' number and its last word, so it fits in one key. */
#pragma once
#include "metric/lexicon.h"

static inline size_t grams_count(WordIds words, int order)
{
	return words.count < (size_t)order ? 0 : words.count - (size_t)order + 1;
}

/* Sets grams[i] to the number of the n-gram of this order that starts at word i. Above order 1, `grams` must hold the
 * numbers of the order below. Each order needs a numbering of its own.
 */
void grams_extend(Id *grams, WordIds words, int order, Numbering *numbers);
