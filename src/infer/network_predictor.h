/* network_predictor.h: the Predictor that runs a model's network, without its n-gram mix. */
#pragma once
#include "infer/predictor.h"
#include "model/model.h"

/* Borrows the model. If that reads vectors, the sequences must bring them. */
Predictor *network_predictor_new(const Model *m);
/* Takes over a model that was loaded from `path`, and finds its embedder if it has one. */
Predictor *network_predictor_own(Model *m, const char *path);
/* Whether p is a network's, and a step may list one cache several times, for positions that follow each other within
 * the context. Each then adds a block to the slots that grow, and gets the very bits that a step of its own would give.
 */
bool network_predictor_can_run_ahead(const Predictor *p);
