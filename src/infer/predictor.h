/* predictor.h: the Predictor interface, which is all that decoding and scoring see of a model.
 *
 * A sequence's caches are made by predictor_start, moved on by `step`, branched by predictor_fork and freed by
 * predictor_end. Memory does not grow with a text's length, unless the model looks back without limit.
 */
#pragma once
#include "layer/network.h"
#include "model/generation_config.h"

enum { MAX_BATCH_SEQUENCES = 128 };

/* The next token's probabilities at one position. */
typedef struct {
	int sequence; /* its index in the caller's list */
	Position position;
	const Features *features; /* of a network */
	float *p;                 /* [outcomes], the receiver's to change */
	int outcomes;
} Distribution;

typedef struct {
	void (*receive)(void *context, const Distribution *d);
	void *context;
	bool in_order; /* otherwise distributions come on several threads at once, in no order */
} Receiver;

typedef struct Predictor Predictor;

struct Predictor {
	/* Feeds each sequence's positions from..to, and hands over the distribution at each asked one. */
	void (*step)(Predictor *p, const Sequence *sequences, int count, Receiver receiver);
	/* The probability of the token after a position, if it can be had without the whole distribution; else NULL. */
	float (*probability)(const Predictor *p, Position at);
	void (*free)(Predictor *p);
	const Processor *processor;
	GenerationConfig generation;
	int caches;             /* for each sequence: one for each network that it runs */
	int batch_size;         /* a good number of sequences for a step, up to MAX_BATCH_SEQUENCES */
	bool attends;           /* its features have attention weights */
	bool closed_vocabulary; /* the unknown word has no real probability */
};

/* Opens a model file with its embedder and mix, a folder, or an ARPA file. It sets options.inference. */
Predictor *predictor_open(const char *path, LoadOptions options);

static inline Cache *predictor_start(const Predictor *p)
{
	return NEW(Cache, p->caches);
}

/* The fork shares the encoder's output and the past with its parent. */
static inline Cache *predictor_fork(const Predictor *p, const Cache *parent)
{
	Cache *caches = predictor_start(p);

	for (int i = 0; i < p->caches; i++)
		caches[i] = cache_fork(&parent[i]);
	return caches;
}

static inline void predictor_end(const Predictor *p, Cache *caches)
{
	for (int i = 0; i < p->caches; i++)
		cache_free(&caches[i]);
	free(caches);
}
