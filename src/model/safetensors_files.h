/* safetensors_files.h: the weights of a Hugging Face folder, in one file or in shards. */
#pragma once
#include "io/frame.h"

#define WEIGHTS_FILE "model.safetensors"

/* All of them as one frame. If the folder has only a pickle, the message gives `converter`, a line of Python. */
Frame *safetensors_files_map(const char *folder, const char *converter);
