/* step.h: one step of training: a batch, its gradient and the update. */
#pragma once
#include "data/batcher.h"
#include "train/checkpoint.h"
#include "train/sampled_softmax.h"

typedef struct {
	Model *model;
	Batcher batcher;
	Optimiser optimiser;
	SampledSoftmax *sampler;
	Tape tape;
} Stepper;

Stepper stepper_new(Model *m, Corpus *c); /* borrows both */
/* Learns from the batch at run->cursor, with `done` of the run behind it, and moves `run` on. False if the loss or the
 * gradient is not finite. */
bool stepper_step(Stepper *s, TrainState *run, double done);
void stepper_release_tape(Stepper *s); /* gives back its memory until the next step */
void stepper_free(Stepper *s);
