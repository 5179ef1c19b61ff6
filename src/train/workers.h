/* workers.h: data-parallel training. The leader runs the epoch loop, and the others do as it says.
 *
 * So the leader alone reads the clock, judges epochs and writes files. The others know only the text and the settings
 * as they were at the start, and what an order carries.
 */
#pragma once
#include <signal.h>

#include "train/step.h"

typedef struct {
	int count;
	int threads; /* of each during a step. Between steps the leader has all that kernel_start gave it. */
	Team *ranks; /* if the workers are those of MPI, or else NULL */
	/* A worker's own signal, once it is not 0. The leader raises the same. */
	const volatile sig_atomic_t *stop;
} WorkerOptions;

void workers_start(Stepper *s, const WorkerOptions *o); /* in the leader */
void workers_serve(Stepper *s, const WorkerOptions *o); /* in any other rank of MPI, until the leader ends it */
bool workers_step(Stepper *s, const WorkerOptions *o, TrainState *run, double done); /* as stepper_step */
/* As evaluate_held_out. The leader has swapped in the average of the weights, if there is one. */
LossStats workers_evaluate(Stepper *s, const WorkerOptions *o);
void workers_end(Stepper *s, const WorkerOptions *o);
