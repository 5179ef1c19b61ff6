/* subwords.h: an open vocabulary for the corpus: learning its pieces, and cutting the records into them. */
#pragma once
#include "data/corpus.h"

typedef struct {
	int most, min_count; /* the number of pieces, and how often a pair must occur to become one */
	bool learns_case;    /* every word is folded, and a mark follows it */
} SubwordSettings;

/* Learns pieces from the training records. If `old` is not NULL they are its pieces, and after them only the characters
 * and case marks that it lacks.
 *
 * A language model gets a lexicon of the input's words, unless `old` has none or the text has no spaces. In such a text
 * a prompt may end anywhere, and must not end inside a piece, so its characters stay apart.
 */
Tokenizer *subwords_learn(Corpus *c, SubwordSettings settings, const Tokenizer *old);
/* Makes it an encoded corpus whose words are the tokenizer's pieces, with their counts and lengths. */
void subwords_cut(Corpus *c, const Tokenizer *t);
