/* huggingface.h: transformers as Hugging Face folders: config.json, model.safetensors and the tokenizer's files. */
#pragma once
#include "model/model.h"
#include "token/folder_reading.h"

bool huggingface_is_at(const char *path);
Model *huggingface_load(const char *folder, LoadOptions options);
Model *huggingface_load_as(const char *folder, LoadOptions options, FolderReading reading);
/* Makes it, and exits if it cannot be written or is the model's `origin`: call it before long work. */
void huggingface_prepare(const char *folder, const char *origin);
void huggingface_export(const Model *m, const char *folder);
