/* subword_vectors.h: vectors for words from a network that reads subwords. */
#pragma once
#include "layer/network.h"

/* Sets each row to the mean state of its word's pieces, or to zeros if it has none. Each sequence brings its `words`,
 * empty for bos and eos, and is read as one text: in overlapping windows, if it is longer than the context.
 */
void subword_vectors(const Network *n, const Batch *b, Mat vectors);
