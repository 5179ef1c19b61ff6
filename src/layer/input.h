/* input.h: from the words that a model reads to vectors.
 *
 * A word's vector is its embedding plus, where the model has them, a convolution over its bytes, the embeddings of its
 * features, and a learnt mix of the layers of an embedder's vector.
 */
#pragma once
#include "model/model.h"

void input_build(Model *m);
/* [rows, embedding] for the text of a next-word model, or a pass over sources; under word and input dropout. */
Tensor *input_read(Batch *p, const Model *m);
/* The embedding alone, under the same dropout. */
Tensor *input_embedding(Batch *p, const Model *m);

static inline bool input_needs_words(const Model *m)
{
	return m->settings.spelling || m->settings.features || m->vectors.path || model_folds_case(m) ||
	       model_task(m) == TASK_SENTENCES;
}
