/* target_stats.h: what the training targets tell gen: how long they get, and how much they repeat themselves. */
#pragma once
#include "data/corpus.h"
#include "model/generation_config.h"

/* For a model that writes text. In a one-field corpus each text is a target. */
GenerationConfig target_stats(Corpus *c);
