/* recurrent.h: one layer of an LSTM or a plain RNN, in one direction, with dropout on its recurrent weights. */
#pragma once
#include "layer/network.h"
#include "nn/recur.h"

enum { MAX_RECURRENT_LAYERS = 8 };

typedef struct {
	Cell cell;
	Linear input;
	Tensor *state;
	CacheSlot carry;
} Recurrent;

Recurrent recurrent_new(Network *n, const char *name, int layer, Cell cell, int in, int units);
Tensor *recurrent_forwards(const Batch *b, Recurrent r, Tensor *x); /* along each sequence, from its cached state */
Tensor *recurrent_ranges(const Batch *b, Recurrent r, Context x, bool backwards); /* along each range, from zeros */
/* The general form, for rows that have been through r.input. It fills in the cell and the runs of `how`. */
Tensor *recurrent_over(const Batch *b, Recurrent r, Context inputs, Recurrence how);
