/* tokenize_choice.h: the settings of the tokenizers that follow from the text itself. */
#pragma once
#include "metric/parallel_reader.h"

/* Sets `bleu`, unless the user has, and `split_unspaced` and `compose`. */
void tokenize_choose(TokenizeSettings *settings, InputSample sample);
