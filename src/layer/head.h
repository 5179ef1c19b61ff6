/* head.h: the Head interface, from a network's features to the loss and to the next token's distribution. */
#pragma once
#include "layer/batch.h"

/* What a forward pass gives: a row for each position fed. */
typedef struct {
	Tensor *x;
	/* The attention weights that best show where the model looks, if it has any, over the ranges `attended`. */
	Tensor *attention;
	int heads;
	const Interval *attended;
	/* For a pointer: [rows, 1 + places] scores for the softmax, then for each word in the ranges `pointed`. */
	Tensor *pointer;
	const Interval *pointed;
	float label_smoothing; /* as in LossRow */
} Features;

/* A position whose next token is wanted. */
typedef struct {
	const Sequence *sequence;
	int index; /* in the sequence */
	int row;   /* in the batch */
} Position;

typedef struct {
	const Position *at;
	int count;
} Positions;

typedef struct {
	double loss; /* summed, in nats */
	double right, count;
} LossStats;

static inline void loss_stats_add(LossStats *sum, LossStats more)
{
	sum->loss += more.loss;
	sum->right += more.right;
	sum->count += more.count;
}

static inline double loss_stats_mean(LossStats s)
{
	return s.loss / s.count;
}

/* The words that a sampled softmax runs over. It holds every target of the batch. */
typedef struct {
	int count;
	const int *words;
	float *log_weights; /* [count] of how many words each stands for */
	const int *place;   /* by id: where a word is in the list */
} Shortlist;

typedef struct Head Head;

struct Head {
	/* Scores the token after each position, and starts the gradient of `weight` times the summed loss. */
	LossStats (*loss)(const Head *h, Tape *t, Features f, Positions asked, const Shortlist *or_null, double weight);
	/* A row for each position, in the tape's arena. Columns past `outputs` are a source's unknown words. */
	Mat (*probabilities)(const Head *h, Tape *t, Features f, Positions asked);
	/* These two may be NULL. The first is the head's own part of the forward pass. The second is called once on a
	 * model that is only run, after its weights have been read.
	 */
	Features (*forward)(const Head *h, const Batch *b, Features f);
	void (*pack)(Head *h, Arena *arena, Precision precision);
	int outputs;
};

static inline Id position_target(Position p)
{
	return p.sequence->ids[p.index + 1];
}

/* The tokens, one for each place, that attention or a pointer sees from this position in a range of rows. */
static inline const Id *position_seen_ids(Position p, Interval range)
{
	return p.sequence->source ? p.sequence->source : p.sequence->ids + p.index + 1 - (range.to - range.from);
}

Positions positions_asked(const Batch *b);                   /* in the order of the rows */
Tensor *positions_rows(Tape *t, Positions asked, Tensor *x); /* their rows of x */
