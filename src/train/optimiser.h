/* optimiser.h: Adam or SGD with clipping, weight decay and a moving average of the weights. */
#pragma once
#include "model/model.h"

typedef struct {
	Mat mean, square; /* absent for SGD */
	Mat average;      /* absent if there is none */
	double growth;    /* the records in a step, over the batch that the settings are meant for */
} Optimiser;

typedef struct {
	uint64_t number; /* from 1 */
	double done;     /* the share of the run that is behind it */
	double epochs;   /* the share of an epoch that is in its batch */
	double norm;     /* of the whole gradient, which is finite */
	Interval rows;   /* of the weights that learn: those that it updates, and whose gradients it clears */
} OptimiserStep;

Optimiser optimiser_new(Model *m, double growth); /* gives the weights their gradients */
void optimiser_step(const Optimiser *o, Model *m, OptimiserStep step);
/* Exchanges the model's weights and their average, if there is one. */
void optimiser_swap_average(const Optimiser *o, Model *m);
void optimiser_free(Optimiser *o);
