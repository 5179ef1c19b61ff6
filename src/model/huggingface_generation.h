/* huggingface_generation.h: a folder's decoding defaults, as transformers' `generate` reads them.
 *
 * They are in generation_config.json or, without that file, in config.json. Only gen reads them, so a setting that it
 * refuses stops no other program.
 */
#pragma once
#include "model/generation_config.h"
#include "token/processor.h"

typedef ARRAY(char *) TaskPrefixes;

/* A template that is one of the folder's task prefixes, and then the text, brings that task's settings too. It may be
 * NULL. Exits at a setting that would change the output and is not followed.
 */
GenerationConfig huggingface_generation(const char *folder, const Processor *p, const char *pattern);
/* Those of task_specific_params, such as T5's "summarize: ". */
TaskPrefixes task_prefixes_read(const char *folder);
void task_prefixes_free(TaskPrefixes *prefixes);
