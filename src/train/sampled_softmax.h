/* sampled_softmax.h: a shortlist of words for each step's softmax.
 *
 * The list holds the batch's targets, and each other word with a chance that rises with its frequency. Weighting a word
 * by 1 / its chance makes the sum over the list an unbiased estimate of the sum over the vocabulary.
 */
#pragma once
#include "layer/head.h"

typedef struct Sampler Sampler;

/* For about `size` words beside the targets. NULL if the whole softmax would cost little more. */
Sampler *sampler_new(const double *frequencies, int vocab_size, int size);
/* Valid until the next draw, but for its words, which last as long as the step. NULL for a NULL sampler. */
const Shortlist *sampler_draw(Sampler *s, const Item *items, int count, Tape *t);
void sampler_free(Sampler *s);
