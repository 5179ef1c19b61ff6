/* surrogate.h: a Gaussian process over the trials so far, which guesses how much a point would improve on them.
 *
 * It keeps a bounded number of the best points, so each call takes bounded time.
 */
#pragma once
#include "search/range.h"

#define SURROGATE_MAX_DIMENSIONS 64
#define SURROGATE_MAX_KNOWN 96

typedef struct Surrogate Surrogate;

/* `ranges` is borrowed, or NULL. With `by_rank` it learns more from the order of the losses than from their sizes. */
Surrogate *surrogate_new(size_t dimensions, const Range *ranges, bool by_rank);
/* An infinite loss is a failure. `level` is 0 for the function itself, and higher for ever rougher likenesses of it. */
void surrogate_add(Surrogate *s, const double *point, double loss, int level);
/* Fits it, for the calls below. Points under way, [count, dimensions], count as no better than expected. */
void surrogate_prepare(Surrogate *s, const double *pending, size_t count);
/* The expected improvement, for comparing points, were its standard deviation `boldness` times what it is. */
double surrogate_promise(const Surrogate *s, const double *point, double boldness);
double surrogate_mean(const Surrogate *s, const double *point); /* the expected loss, on a warped scale */
double surrogate_explained(const Surrogate *s); /* R^2 of each loss as predicted from the others; none may be pending */
void surrogate_free(Surrogate *s);
