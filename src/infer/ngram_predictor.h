/* ngram_predictor.h: the Predictors that ask n-grams: an ARPA file alone, or a mix with a network. */
#pragma once
#include "infer/predictor.h"
#include "io/reader.h"
#include "model/model.h"

Predictor *arpa_predictor_new(Reader *in);
/* Takes over `network`, and borrows the mix. If that has no n-grams, the result is `network` itself. */
Predictor *mix_predictor_new(Predictor *network, const NgramMix *mix);
