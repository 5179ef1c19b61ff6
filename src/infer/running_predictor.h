/* running_predictor.h: the Predictor for scoring a running text, in which each line gains from the lines before it.
 *
 * The model still reads each line alone. Its distribution is mixed with caches of the text so far, by a gate that
 * learns on that text. A token is shown to them only after its distribution has been made, so the scores are a code.
 */
#pragma once
#include "infer/predictor.h"

/* Takes over a language model. It must be stepped through whole lines, in their order and with their ends. */
Predictor *running_predictor_new(Predictor *model);
/* Adds tokens to the text so far without running the model, so that only the n-gram caches and matches have them. */
void running_predictor_read(Predictor *running, const Id *ids, size_t count);
