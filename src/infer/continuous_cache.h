/* continuous_cache.h: the tokens that followed a network's recent hidden states vote for the next one, each by how like
 * the present state its own was (Grave, Joulin and Usunier, 2017).
 */
#pragma once
#include "kernel/mat.h"
#include "ngram/history.h"

/* {0} is empty. */
typedef struct {
	Mat states; /* a ring of MOST_VOTES, each less the mean and of length 1 */
	Id ids[MOST_VOTES];
	Mat mean, present; /* a row each */
	size_t count;      /* of all the states so far */
} ContinuousCache;

void continuous_cache_votes(ContinuousCache *c, Mat state, Votes *v); /* for one row, always of the same width */
void continuous_cache_add(ContinuousCache *c, Id id);                 /* the token that followed that state */
void continuous_cache_free(ContinuousCache *c);
