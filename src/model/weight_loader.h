/* weight_loader.h: from a frame's tensors to a model's weights. */
#pragma once
#include "model/model.h"

/* Gives a weight's name in the frame, which the caller frees, or NULL for a weight of zeros. It may set what to add to
 * the values there.
 */
typedef char *WeightNamer(const Model *m, const Weight *weight, const Frame *f, float *offset);

/* Allocates and fills a new model's weights. Their shapes are checked against the frame first, so a damaged file cannot
 * claim all memory. Without `name_of`, each has its own name.
 */
void model_read_weights(Model *m, const Frame *f, WeightNamer *name_of);
Stored stored_floats(const Frame *f, const char *name, int rows, int cols); /* as frame_get_floats, for mat_convert */
