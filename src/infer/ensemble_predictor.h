/* ensemble_predictor.h: the Predictor that gives the mean of several predictors' probabilities. */
#pragma once
#include "infer/predictor.h"

/* Opens the model at `path`, and returns a predictor that takes over both it and `first`, which may itself be an
 * ensemble. Every model weighs the same, and the first gives the decoding defaults and the attention weights. A model
 * whose ids mean something else exits.
 */
Predictor *ensemble_add(Predictor *first, const char *path, LoadOptions options);
