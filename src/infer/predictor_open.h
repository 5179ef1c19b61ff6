/* predictor_open.h: the Predictor for a path: a model file with its embedder and mix, a folder, or an ARPA file. */
#pragma once
#include "infer/predictor.h"
#include "layer/network.h"

Predictor *predictor_open(const char *path, LoadOptions options); /* it sets options.inference */
