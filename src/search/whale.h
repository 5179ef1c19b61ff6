/* whale.h: how a whale moves. Points lie in the unit cube, and so do the results. */
#pragma once
#include "base/random.h"
#include "search/range.h"

typedef struct {
	size_t dimensions;
	size_t count;
	double *whales;      /* [count, dimensions] */
	double *leader;      /* X*, the best point */
	const Range *ranges; /* or NULL */
} Pod;

static inline double *pod_whale(const Pod *pod, size_t whale)
{
	return pod->whales + whale * pod->dimensions;
}

/* The random numbers of one move, named as in Mirjalili and Lewis, "The Whale Optimization Algorithm" (2016). */
typedef struct {
	double A;     /* 2 a r - a, where a falls from 2 to 0 as the budget is spent */
	double C;     /* 2 r */
	double p;     /* in [0, 1): below a half the whale encircles or searches, else it spirals */
	double l;     /* in [-1, 1): the place on the spiral */
	size_t other; /* X_rand, the whale that a search heads for */
} Draws;

Draws whale_draw(const Pod *pod, double spent, Random *r); /* `spent` is the share of the budget, from 0 to 1 */
/* The published rules, with one set of draws for all coordinates and the origin at the centre of the cube. */
void whale_move_paper(const Pod *pod, size_t whale, Draws draws, double *to);
/* Our rules, which favour no point of the cube: the leader, with a few coordinates moved by draws of their own and by
 * noise, which `boldness` scales. `noise_only` leaves the whale's part out, to show what it adds.
 */
void whale_move(const Pod *pod, size_t whale, double spent, double boldness, bool noise_only, Random *r, double *to);
