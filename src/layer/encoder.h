/* encoder.h: a BiLSTM over whole sequences, which the models that read a source share. */
#pragma once
#include "layer/branches.h"

typedef struct {
	Recurrent forward[MAX_LAYERS], backward[MAX_LAYERS];
	Branches branches;
	int width; /* of a state: `hidden`, made even, half for each direction */
} Encoder;

Encoder encoder_new(Model *m, int in);
/* A state for each row of the context, whose ranges divide them up. */
Tensor *encoder_states(Tape *t, const Model *m, const Encoder *e, Context sequences);
/* A state for each word of the sources: convolution, the BiLSTM, then attention, which is CANBLWO's conditional form.
 * Empty in the passes after the first.
 */
Tensor *encoder_read(Batch *sources, const Model *m, const Encoder *e);
