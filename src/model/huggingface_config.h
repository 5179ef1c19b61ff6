/* huggingface_config.h: a transformer's config.json. What is not supported exits, by name; `origin` names the file. */
#pragma once
#include "model/model.h"
#include "token/subword.h"

const Architecture *huggingface_architecture(const json_t *config, const char *origin);
/* Hands both to the spec, and reads the shape that its architecture's table asks for. */
void huggingface_configure(ModelSpec *spec, json_t *config, SubwordVocab *pieces, const char *origin);
