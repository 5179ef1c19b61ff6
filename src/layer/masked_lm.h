/* masked_lm.h: an encoder that has learnt to fill gaps, as a language model.
 *
 * It reads "bos prefix mask eos" afresh for each prefix, as in section 2.5.1 of the CANBLWO paper, so it never sees its
 * target. A prefix that is too long loses its start.
 */
#pragma once
#include "layer/transformer.h"

/* n->body. The transform comes between the last state and the output layer, and a headless model has none. */
typedef struct {
	Transformer transformer;
	Linear transform;
	Activation transform_activation;
	Norm transform_norm;
} MaskedLm;

void masked_lm_build(Network *n, MaskedLm *m, const char *name, BlockBuilder *declare); /* as transformer_build */
Features masked_lm_forward(const Batch *b, const Network *n);                           /* an Architecture.forward */
