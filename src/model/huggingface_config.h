/* huggingface_config.h: a transformer's config.json. What is not supported exits, by name; `origin` names the file. */
#pragma once
#include "model/model.h"
#include "token/subword.h"

extern const char *const decoder_prompt_keys[2]; /* of the ids of a DecoderPrompt, in either of the folder's configs */

const Architecture *huggingface_architecture(const json_t *config, const char *origin);
/* For a folder's own config.json, before it is used: moves the values of aliases to the architecture's own keys, and
 * refuses what cannot be followed. A model's file holds the result, so what an earlier release stored stays as it was.
 */
void huggingface_settle(json_t *config, const Architecture *a, const char *folder);
/* Hands both to the spec, and reads the shape that its architecture's table asks for. */
void huggingface_configure(ModelSpec *spec, json_t *config, SubwordVocab *pieces, const char *origin);
