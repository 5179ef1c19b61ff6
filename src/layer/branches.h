/* branches.h: CANBLWO's convolution and attention as residual branches, which start shut.
 *
 * For a next-word model they look back; for an encoder they are `centred` and look both ways. One that the settings
 * turn off leaves its input as it is.
 */
#pragma once
#include "layer/layers.h"

typedef struct {
	bool centred;
	Linear filters, filtered;
	Norm norm;
	Linear project, read; /* to queries, keys and values; from the heads' results */
} Branches;

Branches branches_new(Model *m, int convolved_width, int attended_width, bool centred);
Tensor *branches_convolve(Batch *p, const Model *m, const Branches *b, Tensor *x);
Features branches_attend(Batch *p, const Model *m, const Branches *b, Tensor *x);
/* A convolution, the activation and any pooling: the paper's Eqs. 27-28 and 56. */
Tensor *feature_map(Batch *p, const Model *m, Tensor *x, Linear filters, bool centred);
