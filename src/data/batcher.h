/* batcher.h: the training records as shuffled batches.
 *
 * A long text is cut into segments, each led by some of the words before it, which are read but not scored. So every
 * word is learnt once an epoch, at a cost that does not depend on the length of its line.
 */
#pragma once
#include "data/corpus.h"

typedef struct {
	uint32_t record, part;
} Segment;

/* A segment of the batch in hand. */
typedef struct {
	Segment segment;
	long cost;
	int place; /* in the batch */
} Card;

typedef struct {
	Corpus *corpus;
	const Network *network;
	int size; /* the most records in a batch */
	uint64_t seed;
	ARRAY(Segment) segments; /* in this epoch's order */
	uint64_t epoch;
	ARRAY(Card) cards; /* this worker's share of the batch */
	Example *examples;
	Sequence *sequences[2]; /* for each direction */
	Sequence *micro_batch;
} Batcher;

size_t batcher_segments(const Corpus *c, const Network *n); /* in an epoch */
double batcher_fullness(const Corpus *c, const Network *n); /* about the share of its size at which a batch is closed */
Batcher batcher_new(Corpus *c, const Network *n, int most, uint64_t seed);
void batcher_shuffle(Batcher *b, uint64_t epoch); /* by the seed and the epoch alone */

/* The size of a whole batch. */
typedef struct {
	int segments;
	double tokens; /* that are predicted, in one direction */
} BatchSize;

/* Deals the batch that starts at segment `first` among the workers, so that their shares cost about the same, and keeps
 * that of `worker`, which may be empty. It reads no text. */
BatchSize batcher_deal(Batcher *b, size_t first, int worker, int workers);
int batcher_fill(Batcher *b, int direction); /* b->sequences[direction] with that share; gives their number */

/* How far the micro-batches of a batch have got. {0} is its start. */
typedef struct {
	int sequence, position;
} BatchPlace;

/* Fills b->micro_batch with the next of the batch's `count` sequences, and returns their number, or 0 at its end.
 * Micro-batches bound memory. Unless the network asks for them or the pairs are long, the first one is the whole batch.
 */
int batcher_micro_batch(Batcher *b, int direction, int count, BatchPlace *at);
void batcher_free(Batcher *b);
