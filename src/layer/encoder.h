/* encoder.h: a BiLSTM over whole sequences, which the architectures that read a source share. */
#pragma once
#include "layer/branches.h"
#include "layer/recurrent.h"

typedef struct {
	Recurrent forward[MAX_RECURRENT_LAYERS], backward[MAX_RECURRENT_LAYERS];
	Branches branches;
	int width; /* of a state: `hidden`, made even, half for each direction */
} Encoder;

Encoder encoder_new(Network *n, int in);
/* A state for each row of x, whose ranges divide the rows up. */
Tensor *encoder_states(const Batch *b, const Network *n, const Encoder *e, Context x);
/* An Architecture.encode that runs convolution, the BiLSTM, then attention, which is CANBLWO's conditional form. It
 * gives a state for each word of the sources. n->body must start with the Encoder.
 */
Context encoder_read(const Batch *sources, const Network *n);
