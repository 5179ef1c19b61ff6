/* model.h: a network of some architecture, with what its file records beside it. Once loaded it does not change. */
#pragma once
#include <jansson.h>

#include "arch/architecture.h"
#include "model/embedder_name.h"
#include "model/generation_config.h"
#include "ngram/backoff.h"
#include "ngram/counts.h"

/* p(w) = (1 - share) network(w) + share ngrams(w). The shares are fitted on held-out text. */
typedef struct {
	Backoff *ngrams;               /* NULL without a mix */
	float shares[NGRAM_MAX_ORDER]; /* by backoff_matched */
} NgramMix;

typedef struct {
	const Architecture *architecture;
	Network network;
	json_t *config;        /* the config.json of the folder that it started from, or NULL */
	EmbedderName embedder; /* of the vectors that it reads */
	TrainConfig training;  /* how it was trained, or is being trained */
	GenerationConfig generation;
	NgramMix mix;
} Model;

/* What a model is built from. The model takes over the pointers. */
typedef struct {
	const Architecture *architecture;
	Recipe recipe;
	Tokenizer *tokenizer, *labels; /* `labels` is NULL unless the task gives them */
	json_t *config;
	EmbedderName embedder;
	LoadOptions options;
} ModelSpec;

/* Its weights are declared, and have no memory until weights_allocate. Settings that do not fit together exit. */
Model *model_new(ModelSpec spec);
void model_free(Model *m); /* NULL is allowed */
/* Encodes the sources that start in this batch, then runs the architecture and the head's part of the forward pass. */
Features model_forward(const Model *m, Batch *b);

static inline Recipe model_recipe(const Model *m)
{
	return (Recipe){.hparams = m->network.hparams, .training = m->training};
}
