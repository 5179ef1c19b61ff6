/* subword_vectors.h: BERT or GPT-2 as a source of vectors for words. */
#pragma once
#include "model/model.h"

/* Sets each row to the mean state of its word's pieces, or to zeros if it has none. Each item brings its `words`, empty
 * for markers, and is read as one text: in overlapping windows, if it is longer than the context.
 */
void subword_vectors(const Model *m, const Batch *p, Mat vectors);
