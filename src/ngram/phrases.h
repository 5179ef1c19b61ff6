/* phrases.h: the text again, with "_" for the gaps inside its collocations.
 *
 * Neighbours a and b are scored by normalised pointwise mutual information, log(P(ab) / (P(a) P(b))) / -log P(ab): 0 if
 * they are independent, 1 if neither occurs without the other. Joined pairs are counted anew, and may be joined again.
 */
#pragma once
#include "io/output.h"
#include "io/reader.h"

typedef struct {
	int longest; /* the most words in a phrase */
	int min_count;
	double threshold; /* the lowest score that joins; above 0 */
} PhraseSettings;

void phrases_write(FILE *out, Reader *in, PhraseSettings settings);
