/* network.h: what an architecture builds and then runs, and the calls that declare its parts. */
#pragma once
#include "layer/head.h"
#include "layer/hparams.h"
#include "nn/ops.h"
#include "nn/weights.h"
#include "token/processor.h"

enum { LAYER_LAST = -1, LAYER_FOR_SCORES = -2 /* three quarters of the way up */ };

/* What a model is loaded for. {0} is for anything. */
typedef struct {
	bool inference;      /* it is only run: neither trained nor stored */
	Precision precision; /* of its products when it is run */
	bool as_trained;     /* instead take that of a file's training, or the fastest that suits a folder */
	bool headless;       /* only its hidden states are wanted, so a transformer has no head */
	int layer;           /* then also no layers above this one, counting its embeddings as 0 */
} LoadOptions;

/* A word's vector lies as [direction][layer][unit], forwards first. {0} is no vector. */
typedef struct {
	int directions, layers, units;
	int depth; /* for a transformer, 1 more than the layer that it gives; else 0 */
} VectorLayout;

static inline int vector_width(VectorLayout v)
{
	return v.directions * v.layers * v.units;
}

typedef struct Network Network;

struct Network {
	/* The model sets these before `build`, which may change the processor's task and limits. */
	Hparams hparams;
	LoadOptions options;
	Processor processor;
	VectorLayout vectors_in; /* of the embedder's vectors that it reads */
	bool pooled_in;          /* a record has one such vector */
	int frozen_layers;

	/* `build` declares the rest. */
	Arena arena; /* owns the body and the head */
	Weights weights;
	Tensor *embedding;
	struct Input *input; /* see input.h */
	const void *body;
	Head *head;
	int cache_slots;
	int context;        /* the most positions that a cache can hold, after which it must start from later ones */
	bool bidirectional; /* a position sees later ones, so each prefix is read afresh and nothing is cached */
	bool attends;       /* its features come with attention weights */
	int micro_batch;    /* if above 0, a training step adds up the gradients of passes of about this many rows */
	/* A measure of the memory that a pass needs for one more position, in plain rows. NULL means 1. */
	int (*row_cost)(const Network *n, int position);
	/* If it can serve as an embedder: one direction of its vectors for each row, and their layout. */
	Tensor *(*hidden_states)(const Batch *b, const Network *n);
	VectorLayout vectors_out;
};

/* A copy of a compound literal that lasts as long as the network. */
#define NETWORK_KEEP(n, Type, ...) ((Type *)memcpy(ARENA_NEW(&(n)->arena, Type, 1), &(Type){__VA_ARGS__}, sizeof(Type)))

/* What a residual branch is multiplied by. Adam moves every weight at one pace, so this slows the branch, which would
 * otherwise learn a small text by heart before the LSTM has learnt anything from it.
 */
#define BRANCH_SCALE 0.25f

/* These declare weights whose names start with `name`. */
Linear linear_new(Network *n, const char *name, int in, int out);
Linear linear_new_zero(Network *n, const char *name, int in, int out); /* so that a residual branch starts shut */
Norm norm_new(Network *n, const char *name, int width, float epsilon);
float initial_deviation(int inputs); /* of a weight that is uniform within 1 / sqrt(inputs), as is usual */

/* Declares the head of a network that learns from scratch, for features of this width. With a pointer, an architecture
 * that reads a source gives Features.pointer; for any other, the head points into the text so far.
 */
void word_head_build(Network *n, int width);

static inline CacheSlot network_slot(Network *n)
{
	return n->cache_slots++;
}

/* A slot for a layer that looks at `window` words. With 0, for all, the cost is quadratic, so texts are limited. */
CacheSlot network_window_slot(Network *n, int window);

static inline int network_row_cost(const Network *n, int position)
{
	return n->row_cost ? n->row_cost(n, position) : 1;
}

/* The hidden states at the positions wanted[i] of each sequence, end to end. Each is whole, and fits the context. */
Tensor *network_read(const Network *n, Tape *t, const Sequence *sequences, const Interval *wanted, int count,
                     DropoutRates dropout);
