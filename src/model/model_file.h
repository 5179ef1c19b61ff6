/* model_file.h: a model as one self-contained frame. baleen-formats(5) describes the format. */
#pragma once
#include "model/model.h"

extern const FrameFormat model_format;

/* Adds the model to a frame, taking the weights from `block` (see weights_new_block). */
void model_store(const Model *m, Mat block, FrameWriter *w);
void model_save(const Model *m, const char *path); /* atomically */
Model *model_from_frame(const Frame *f, LoadOptions use);
Frame *model_read_frame(const char *path);
/* One of ours or a Hugging Face folder; or an ARPA file, if it is loaded to predict and no more. Then a model also
 * comes with its embedder. */
Model *model_load(const char *path, LoadOptions use);

/* A weight's name in a frame, which the caller frees, and what to add to the values there. */
typedef char *WeightNamer(const Model *m, const Weight *weight, const Frame *f, float *offset);

/* Fills a declared model. Its shape is checked against the frame first, so a damaged one cannot claim all memory. */
void model_read_weights(Model *m, const Frame *f, WeightNamer *name_of);
