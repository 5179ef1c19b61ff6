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

typedef struct {
	Corpus *corpus;
	const Network *network;
	int size; /* the most records in a batch */
	uint64_t seed;
	ARRAY(Segment) segments; /* in this epoch's order */
	Example *examples;
	Sequence *sequences[2]; /* for each direction */
	Sequence *micro_batch;
} Batcher;

Batcher batcher_new(Corpus *c, const Network *n, int most, uint64_t seed);
void batcher_shuffle(Batcher *b, uint64_t epoch); /* by the seed and the epoch alone */
/* Fills b->sequences[direction] from segment `first` on, and returns their number, which is the same in both
 * directions. */
int batcher_fill(Batcher *b, size_t first, int direction);
/* How far the micro-batches of a batch have got. {0} is its start. */
typedef struct {
	int sequence, position;
} BatchPlace;

/* Fills b->micro_batch with the next of the batch's `count` sequences, and returns their number, or 0 at its end.
 * Micro-batches bound memory. Unless the network asks for them or the pairs are long, the first one is the whole batch.
 */
int batcher_micro_batch(Batcher *b, int direction, int count, BatchPlace *at);
void batcher_free(Batcher *b);
