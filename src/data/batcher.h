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
	const Model *model;
	ARRAY(Segment) segments; /* in this epoch's order */
	Example *examples;
	Sequence *items[2]; /* for each direction */
	Sequence *pass;
} Batcher;

Batcher batcher_new(Corpus *c, const Model *m);
void batcher_shuffle(Batcher *b, uint64_t epoch); /* by the seed and the epoch alone */
/* Fills b->items[direction] from segment `first` on, and returns their number, which is the same in both directions. */
int batcher_fill(Batcher *b, size_t first, int direction);
/* How far the passes over a batch have got. {0} is its start. */
typedef struct {
	int item, position;
} BatchPlace;

/* Fills b->pass with the next of the batch's `count` items, and returns their number, or 0 at its end. BERT and GPT-2
 * add up a step's gradient over several passes, which bounds their memory; for any other model there is one.
 */
int batcher_pass(Batcher *b, int direction, int count, BatchPlace *at);
void batcher_free(Batcher *b);
