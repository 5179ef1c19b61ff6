/* target_stats.h: the decoding defaults that follow from the training targets. */
#pragma once
#include "data/corpus.h"
#include "model/generation_config.h"

GenerationConfig target_stats(Corpus *c);
