/* input.h: the input end of the networks that learn from scratch, from words to vectors.
 *
 * A word's vector is its embedding plus, where the model has them, a character CNN over its bytes, the embeddings of
 * its features, and a learnt mix of the layers of an embedder's vector.
 */
#pragma once
#include "layer/network.h"

void input_build(Network *n);
Tensor *input_read(const Batch *b, const Network *n);      /* [rows, embedding], under word and input dropout */
Tensor *input_embedding(const Batch *b, const Network *n); /* the embedding alone, under the same dropout */
