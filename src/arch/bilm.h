/* bilm.h: the bidirectional language model as a source of vectors. */
#pragma once
#include "model/model.h"

/* [rows, (1 + layers) x hidden]: each word on its own, then each layer's state, in the direction of the pass's items.
 */
Tensor *bilm_layers(Batch *p, const Model *m);
