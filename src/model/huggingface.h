/* huggingface.h: BERT and GPT-2 as Hugging Face folders: config.json, model.safetensors and the tokenizer's files. */
#pragma once
#include "model/model.h"

bool folder_is_at(const char *path);
Model *folder_load(const char *folder, ModelUse use);
/* Makes it, and exits if it cannot be written or is the model's `origin`: call it before long work. */
void folder_prepare(const char *folder, const char *origin);
void folder_export(const Model *m, const char *folder);
