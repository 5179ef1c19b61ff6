/* layers.h: the small parts that architectures are made of. Each `_new` declares weights whose names start with `name`.
 */
#pragma once
#include "model/model.h"

/* What a residual branch is multiplied by. Adam moves every weight at one pace, so this slows the branch, which would
 * otherwise learn a small text by heart before the LSTM has learnt anything from it.
 */
#define BRANCH_SCALE 0.25f

enum { MAX_LAYERS = 8 };

Linear linear_new(Model *m, const char *name, int in, int out);
Linear branch_new(Model *m, const char *name, int in,
                  int out); /* starts at zero, so that a residual branch starts shut */
Norm norm_new(Model *m, const char *name, int width);

typedef struct {
	Cell cell;
	Linear input;
	Tensor *state;
} Recurrent;

Recurrent recurrent_new(Model *m, const char *name, int layer, Cell cell, int in, int units);
Tensor *recurrent_forwards(Batch *p, const Model *m, Recurrent r, Tensor *x); /* along each sequence, with its state */
/* From a zero state over each range of rows that have been through r.input; see Recurrence. */
Tensor *recurrent_over(Tape *t, const Model *m, Recurrent r, Context inputs, bool backwards, bool last_only);

/* The model's dropout, on a row for each position. A sequence keeps one mask throughout (Gal and Ghahramani, 2016). */
Tensor *drop(Batch *p, const Model *m, Tensor *x);
/* `width` rows (0 for all) that end at each row, or if `centred` lie around it, which needs whole sequences. */
Context surroundings(Batch *p, Tensor *x, int width, bool centred);
/* Each row's surroundings, in order and with zeros past a sequence's ends, through one linear map. */
Tensor *convolve(Batch *p, Tensor *x, Linear filters, bool centred);
