/* rnn_stack.h: the recurrent layers of a next-word model, in one direction or in both.
 *
 * A Bi-LSTM that predicts the next word may read only the prefix: forwards, and backwards from the prefix's last word
 * for `window` words. In the first layer the forward states and the backward inputs are the same for every prefix, so
 * they are computed once a sentence. Layers above it see states that differ by prefix, and rerun on each window.
 */
#pragma once
#include "layer/layers.h"

typedef struct {
	Recurrent forward[MAX_LAYERS], backward[MAX_LAYERS];
	Linear merge; /* residual form: adds the backward state to the forward one, instead of setting it beside it */
	int width;    /* of the result */
} Stack;

Stack stack_new(Model *m, Cell cell, int in);
/* A row for each position: the top layer's last state in each direction. If `states` is not NULL, it receives each
 * prefix's top states, both directions side by side, at every word of its window; the stack must go both ways.
 */
Tensor *stack_run(Batch *p, const Model *m, const Stack *s, Tensor *x, Context *states);
int stack_state_width(const Model *m); /* of those states */
