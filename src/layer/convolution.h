/* convolution.h: a convolution over tokens, its activation and any max-pooling (the CANBLWO paper's Eqs. 27-28, 56). */
#pragma once
#include "layer/network.h"

typedef struct {
	Linear filters;
	bool centred; /* it looks both ways, as an encoder may; otherwise it is causal */
	CacheSlot inputs, outputs;
} Convolution;

Convolution convolution_new(Network *n, const char *name, int in, int out, bool centred);
Tensor *convolve(const Batch *b, const Hparams *s, Convolution c, Tensor *x); /* with zeros past a sequence's ends */
