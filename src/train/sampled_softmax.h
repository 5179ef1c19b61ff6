/* sampled_softmax.h: a shortlist of words for each step's softmax.
 *
 * The list holds the batch's targets, and each other word with a chance that rises with its frequency. Weighting a word
 * by 1 / its chance makes the sum over the list an unbiased estimate of the sum over the vocabulary.
 */
#pragma once
#include "layer/head.h"

typedef struct SampledSoftmax SampledSoftmax;

/* For about `size` words beside the targets. NULL if the whole softmax would cost little more. */
SampledSoftmax *sampled_softmax_new(const double *frequencies, int vocab_size, int size);
/* Valid until the next draw, but for its words, which last as long as the step. NULL for a NULL sampler. */
const Shortlist *sampled_softmax_draw(SampledSoftmax *s, const Sequence *sequences, int count, Tape *t);
void sampled_softmax_free(SampledSoftmax *s);
