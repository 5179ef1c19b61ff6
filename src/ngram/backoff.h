/* backoff.h: an n-gram model in back-off form. It is read-only, so threads may share one.
 *
 * A history is the sentence so far, beginning with ID_BOS, and may be of any length. Every id must be below the size
 * of the model's vocabulary.
 */
#pragma once
#include "io/frame.h"
#include "token/vocab.h"

typedef struct Backoff Backoff;

int backoff_order(const Backoff *b);
/* Whether ID_UNK has no real probability, as in an ARPA file without <unk>. */
bool backoff_is_closed(const Backoff *b);
/* P(word | history), which is above 0 for every word but ID_BOS. */
float backoff_probability(const Backoff *b, const Id *history, size_t length, Id word);
/* Fills p[id] for the whole vocabulary. */
void backoff_distribution(const Backoff *b, const Id *history, size_t length, float *p);
/* The length of the longest suffix of the history that some n-gram of the model continues. */
int backoff_matched(const Backoff *b, const Id *history, size_t length);
void backoff_free(Backoff *b); /* NULL is allowed */

/* Adds tensors named "ngram.*", which borrow from the model until the frame is written. */
void backoff_store(const Backoff *b, FrameWriter *w);
/* A copy of the model in the frame, or NULL if it has none. A damaged one exits. */
Backoff *backoff_load(const Frame *f, Id vocab_size);
