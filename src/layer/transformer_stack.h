/* transformer_stack.h: a stack of transformer blocks, and its forward pass. transformer.h declares its weights. */
#pragma once
#include "layer/network.h"

typedef struct {
	Linear qkv;               /* as one map, */
	Linear query, key, value; /* or as three */
	Linear output;
	Norm norm;
	CacheSlot slot; /* of its keys and values */
} AttentionLayer;

typedef struct {
	AttentionLayer self, cross; /* only a decoder with an encoder has the second */
	Linear ffn_gate, ffn_up,
		ffn_down; /* with a gate, the activation is the gate's, and it multiplies ffn_up's output */
	Norm ffn_norm;
} TransformerBlock;

/* A part that an architecture does not declare is left out. */
typedef struct {
	bool bidirectional;   /* a position sees later ones too */
	bool reads_source;    /* it is a decoder on top of an encoder */
	bool pre_norm;        /* each norm comes before its branch, not after the sum */
	bool by_input;        /* the weights of linear maps lie [in, out] */
	bool unscaled_scores; /* they are not divided by the root of a head's width */
	int first_position;   /* the row of `positions` at which a text starts */
	int scoring_layer;    /* for LAYER_FOR_SCORES; 0 for three quarters of the way up */
	Tensor *positions, *token_types, *relative_bias;
	Norm embedding_norm, final_norm;
	/* transformer_build sets the rest. */
	int layers, heads, head_width, ffn_width;
	int depth;  /* the blocks that it has: fewer than `layers` if only a lower layer is wanted */
	int frozen; /* the lowest blocks, which do not learn */
	TransformerBlock *blocks;
} Transformer;

Tensor *transformer_run(const Batch *b, const Network *n, const Transformer *stack); /* from ids to the last states */
Tensor *transformer_activate(Tape *t, Tensor *x, Activation f);     /* with SIGMOID as in TransformerConfig */
Context transformer_encode(const Batch *sources, const Network *n); /* an Architecture.encode that runs n->body */
Features transformer_forward(const Batch *b, const Network *n);     /* an Architecture.forward that does */
