/* draft_predictor.h: the Predictor that runs a transformer ahead on guessed tokens (speculative decoding).
 *
 * A step of one sequence waits for the weights to come from memory, so a few more rows cost little. When later steps
 * bring the guessed tokens, their distributions are ready. They are bit for bit those that the network would give, so
 * no way of decoding can tell.
 */
#pragma once
#include "infer/predictor.h"

/* Takes over `network`, and returns it as it is if it cannot run ahead; an `arpa_path` (see drafter.h) then exits. */
Predictor *draft_predictor_new(Predictor *network, const char *arpa_path);
