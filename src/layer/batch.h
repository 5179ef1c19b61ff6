/* batch.h: the input of one forward pass: sequences laid end to end, with a row for each position and no padding.
 *
 * A network is written once, as a function of a Batch. Training feeds whole sequences, which have no cache. Decoding
 * feeds a token or a slice at a time, and a layer finds what came before in its slot of each sequence's cache.
 */
#pragma once
#include "layer/cache.h"
#include "nn/attention.h"
#include "token/vocab.h"

/* Ids past the vocabulary are a source's unknown words, which can be copied. */
typedef struct {
	const Id *ids;    /* bos, then the text */
	int from, to;     /* the positions that are fed: at least one, and straight after those fed before */
	int asked;        /* the first position whose next token is wanted */
	int origin;       /* where its cache began, past a full context; below 0 for a later piece of a long target */
	const Id *source; /* what an encoder reads, ending in eos */
	int source_length;
	Cache *cache; /* for all of a batch or for none */
	/* Some models need more than ids. The next three run beside the source if there is one, else beside the ids. */
	const Span *words; /* as written, with their features; later ones are spelt by the vocabulary */
	int word_count;
	const float *vectors; /* from a stream */
	bool reversed;        /* the text runs from its end: for all of a batch or for none */
} Sequence;

/* The shares that training drops. {0} drops nothing. */
typedef struct {
	double hidden, input, weight, word;
	double label; /* of the target's probability, which the other words share: label smoothing */
} DropoutRates;

typedef struct Batch {
	Tape *tape;
	const Sequence *sequences;
	int count;
	DropoutRates dropout;
	const Interval *spans; /* [count] the rows of each sequence */
	int rows;
	const Id *ids;         /* [rows] */
	const int *sequence;   /* [rows] the sequence that a row belongs to */
	const int *positions;  /* [rows] a row's position in that sequence */
	struct Batch *sources; /* if the sequences have any: those of the ones that start here; the others are empty */
	Context encoded;       /* then also, for each row, the encoder's output for its source */
	Context just_encoded;  /* the same with a range for each of `sources`, and no rows if they are all empty */
	Mat vectors;           /* [rows, width] from an embedder, if the sequences do not bring them */
	CacheSlot first_slot;  /* above 0 for an embedder, whose slots follow those of the network that it serves */
} Batch;

Batch *batch_new(Tape *t, const Sequence *sequences, int count, DropoutRates dropout); /* in the tape's arena */

/* x has a row for each position, and the result a range of them for each sequence. */
static inline Context batch_context(const Batch *b, Tensor *x)
{
	return (Context){.rows = x, .ranges = b->spans, .count = b->count};
}

/* A row's word as it was written, features and all; empty for bos and eos. */
Span batch_word(const Batch *b, const Vocab *vocab, int row);
/* Hidden dropout on a row for each position. A sequence keeps one mask throughout (Gal and Ghahramani, 2016). */
Tensor *locked_dropout(const Batch *b, Tensor *x);

/* Adds x to the slot. Each row gets the last `window` rows of its sequence up to itself, or with 0 all of them. */
Context kv_cache_append(const Batch *b, CacheSlot slot, Tensor *x, int window);
/* The same, or if `centred` the `window` rows around each row, which needs whole sequences and no cache. */
Context batch_window(const Batch *b, CacheSlot slot, Tensor *x, int window, bool centred);
/* Each row gets all the rows that were computed for its source. `fresh` has a range of them for each sequence that
 * starts here, and the slot keeps them for later steps.
 */
Context source_cache(const Batch *b, CacheSlot slot, Context fresh);
/* A state is one row for each sequence. Reading gives zeros at its start, and later what was last written. */
void state_read(const Batch *b, CacheSlot slot, int sequence, Mat state);
void state_write(const Batch *b, CacheSlot slot, int sequence, Mat state);
