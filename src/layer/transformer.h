/* transformer.h: a stack of transformer blocks, whose weights have the names that transformers gives, less its prefix.
 */
#pragma once
#include "layer/network.h"

typedef struct {
	Linear qkv;               /* as one map, */
	Linear query, key, value; /* or as three */
	Linear attention_output, ffn_up, ffn_down;
	Norm attention_norm, ffn_norm;
	CacheSlot keys, values;
} TransformerBlock;

/* A part that an architecture does not declare is left out. */
typedef struct {
	bool pre_norm; /* each norm comes before its branch, not after the sum */
	bool by_input; /* the weights of linear maps lie [in, out] */
	Tensor *positions, *token_types;
	Norm embedding_norm, final_norm;
	TransformerBlock *blocks;
	int depth; /* the blocks that it has: fewer than the checkpoint's if only a lower layer is wanted */
} Transformer;

typedef void BlockBuilder(Network *n, const Transformer *t, TransformerBlock *block, const char *stem);

/* Calls `declare` with the stem "NAME.N" for each block, and freezes the lowest. n->body must start with `t`. */
void transformer_build(Network *n, Transformer *t, const char *name, BlockBuilder *declare);
/* These declare weights whose names start with "STEM.PART". */
Linear transformer_linear(Network *n, const Transformer *t, const char *stem, const char *part, int in, int out);
Norm transformer_norm(Network *n, const char *stem, const char *part);
/* A softmax head on the embedding, or if that is not tied on a weight of this name. The bias's name may be NULL. */
void transformer_head_build(Network *n, const char *weight, const char *bias);
