/* model_detect.h: whether a file that should hold text is a model, as when a pattern names several. */
#pragma once
#include "base/span.h"

bool is_model_folder(const char *path);
bool starts_as_model(Span start); /* from a file's first bytes: safetensors other than a stream, or ARPA */
