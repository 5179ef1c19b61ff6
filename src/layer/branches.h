/* branches.h: CANBLWO's convolution and attention as residual branches, which start shut.
 *
 * In a language model they look back; in an encoder they are `centred` and look both ways. One that the
 * hyper-parameters turn off leaves its input as it is.
 */
#pragma once
#include "layer/convolution.h"

typedef struct {
	bool centred;
	Convolution convolution;
	Linear filtered;
	Norm norm;
	Linear qkv, output;
	CacheSlot kv;
} Branches;

Branches branches_new(Network *n, int convolved_width, int attended_width, bool centred);
Tensor *branches_convolve(const Batch *b, const Hparams *s, const Branches *r, Tensor *x);
Features branches_attend(const Batch *b, const Hparams *s, const Branches *r, Tensor *x);
