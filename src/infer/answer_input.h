/* answer_input.h: feeds a generator from gen's input, and says when that input is not what the model expects. */
#pragma once
#include <stdio.h>

#include "infer/generate_options.h"

/* Answers the prompts or, if there are none, the lines of the files. `o` is complete. A bad line exits. */
void answer_input(Predictor *p, const GenerateOptions *o, TextList prompts, char *const *paths, FILE *out);
