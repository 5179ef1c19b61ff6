/* batch.h: one run of a model over a batch, and what it remembers for the next.
 *
 * A model is written once, as a function of a Pass. Training feeds whole sequences and has no state. Decoding feeds a
 * token or a slice at a time, and `recall` and `pass_recur` fetch what came before from each sequence's State. They
 * tell their memos apart by the order in which they are called, which must not depend on the input.
 */
#pragma once
#include "nn/attention.h"
#include "nn/recur.h"
#include "token/vocab.h"

typedef ARRAY(float) CacheSlot;
typedef ARRAY(CacheSlot) Cache; /* {0} at a sequence's start */

void state_copy(Cache *to, const Cache *from);
void state_free(Cache *s);

/* A sequence in a batch. Ids past the vocabulary are a source's unknown words, which can be copied. */
typedef struct {
	const Id *ids;    /* ID_BOS, then words */
	int from, to;     /* the positions that are fed: at least one, and straight after those fed before */
	int asked;        /* the first position whose next word is wanted */
	int window;       /* the position at which its state began, if the text has outgrown the context */
	const Id *source; /* of a pair, ending in ID_EOS */
	int source_length;
	Cache *state; /* for all of a batch or for none */
	/* For models that need more than ids. Both run beside the source if there is one, else beside the ids. */
	const Span *words; /* as written, with their features; later ones are spelt by the vocabulary */
	int word_count;
	const float *vectors; /* from a stream; a model that has its embedder computes them instead */
	bool reversed;        /* the text runs from its end: for all of a batch or for none */
} Sequence;

typedef struct {
	Tape *tape;
	const Sequence *items;
	int count;
	const Interval *sequences; /* [count] each item's rows */
	int rows;
	const Id *ids;       /* [rows] */
	const int *sequence; /* [rows] the item that a row belongs to */
	size_t memos;        /* used so far */
} Batch;

Batch batch_begin(Tape *t, const Sequence *items, int count);
/* A pass over the sources of the items that start here. Other items have no rows in it. */
Batch batch_of_sources(const Batch *p);

static inline int batch_position(const Batch *p, int row)
{
	return p->items[p->sequence[row]].from + row - p->sequences[p->sequence[row]].from;
}

/* How a row's word is written, features and all; empty for a marker. */
Span batch_word(const Batch *p, const Vocab *vocab, int row);

/* For each row of x, the last `window` rows of its sequence up to itself, earlier passes' included; 0 means all. */
Context recall(Batch *p, Tensor *x, int window);
Context recall_apart(Batch *p, Tensor *x, int window); /* the same without copying, so the rows may lie apart */
/* For each row of p, all its item's rows of x, which may lie apart. x is a result of the pass `sources`, now or at the
 * item's start. */
Context recall_source(Batch *p, const Batch *sources, Tensor *x);
/* For models with an output for each unit of the source: each row's own unit. Item i's units are x[units[i]], given
 * in the pass where it starts.
 */
Tensor *recall_aligned(Batch *p, Tensor *x, const Interval *units);
/* Adds the rows of x to those of earlier passes, and gives each item's, where its state keeps them. NULL if there is no
 * state. */
const Mat *remember(Batch *p, Mat x);
/* For each item, sizes[i] values that are zero at its start, and later as its last pass left them. */
float *const *pass_notes(Batch *p, const int *sizes);
/* A forward recurrence along each sequence, carrying on from earlier passes. */
Tensor *pass_recur(Batch *p, Tensor *inputs, Tensor *u, Cell cell);
