/* generation_config.h: the decoding defaults that a model brings, which gen follows unless it is told otherwise. */
#pragma once
#include "io/frame.h"

/* 0 is no rule, and is what a file that lacks the entry means. */
typedef struct {
	int min_tokens, no_repeat;
	int sentences; /* in a summary */
} GenerationConfig;

void generation_config_store(const GenerationConfig *g, FrameWriter *w);
GenerationConfig generation_config_load(const Frame *f);
