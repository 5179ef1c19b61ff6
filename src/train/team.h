/* team.h: the collective operations of data-parallel workers, which are processes of one machine or the ranks of MPI.
 *
 * Every worker makes the same calls in the same order. Worker r of n owns the rows r, r + n and so on of the block of
 * weights, which spreads the rarely used rows of an embedding evenly. Both kinds of team add the gradients of a row in
 * the same order, from the worker after its owner round to the owner, so they give the same bytes.
 */
#pragma once
#include "kernel/sparse_sum.h"

enum { MAX_WORKERS = 1024 };

typedef struct Team Team;

struct Team {
	int rank, size; /* rank 0 leads */
	/* There is one copy of the weights and of the optimiser's state, and each worker updates the rows that it owns.
	 * Otherwise each has a copy, and updates all of it. */
	bool shares_weights;
	/* An all-gather of a small record, and so a barrier: `all` gets `size` bytes from each worker. */
	void (*gather)(Team *t, const void *own, void *all, size_t size);
	/* Leaves the sum of everyone's gradients in the rows that this worker updates. Once all have returned, its
	 * other rows are clear. */
	void (*sum)(Team *t, SparseMat gradient);
};

static inline Stripes team_owned_rows(const Team *t, Mat block)
{
	return (Stripes){.first = t->rank, .step = t->size, .end = block.rows};
}

static inline Stripes team_updated_rows(const Team *t, Mat block)
{
	return t->shares_weights ? team_owned_rows(t, block) : (Stripes){.step = 1, .end = block.rows};
}

/* Returns when the rows that the other workers have written in shared weights may be read. */
static inline void team_settle(Team *t)
{
	char none;

	if (t->shares_weights)
		t->gather(t, &none, &none, 0);
}
