/* rnn_stack.h: the recurrent layers of a language model, in one direction or in both.
 *
 * A Bi-LSTM that predicts the next word may read only the prefix: forwards, and backwards from the prefix's last word
 * for `window` words. In the first layer the forward states and the backward inputs are the same for every prefix, so
 * they are computed once a sentence. Layers above it see states that differ by prefix, and rerun on each window.
 */
#pragma once
#include "layer/recurrent.h"

typedef struct {
	Recurrent forward[MAX_RECURRENT_LAYERS], backward[MAX_RECURRENT_LAYERS];
	Linear merge; /* residual form: adds the backward state to the forward one, instead of setting it beside it */
	CacheSlot forward_states, backward_inputs;
	int width, state_width; /* of the result, and of the top states of both directions side by side */
} RnnStack;

RnnStack rnn_stack_new(Network *n, Cell cell, int in);
/* A row for each position: the top layer's last state in each direction. If `states` is not NULL, it receives each
 * prefix's top states at every word of its window; the stack must then go both ways.
 */
Tensor *rnn_stack_run(const Batch *b, const Hparams *s, const RnnStack *r, Tensor *x, Context *states);
