/* team.h: the collective operations of data-parallel workers, which are processes of one machine or the ranks of MPI.
 *
 * Every worker makes the same calls in the same order. Worker r of n adds up the rows r, r + n and so on of the block
 * of gradients, which spreads the rarely used rows of an embedding evenly. Both kinds of team add a row in the same
 * order, from the worker after that one round to it, so they give the same bytes.
 */
#pragma once
#include "base/memory.h"
#include "kernel/sparse_sum.h"

enum { MAX_WORKERS = 1024 };

typedef struct Team Team;

struct Team {
	int rank, size; /* rank 0 leads */
	/* There is one copy of the weights and of the optimiser's state, and each worker updates a run of their rows.
	 * Otherwise each has a copy, and updates all of it. */
	bool shares_weights;
	/* An all-gather of a small record, and so a barrier: `all` gets `size` bytes from each worker. */
	void (*gather)(Team *t, const void *own, void *all, size_t size);
	/* Gives the sum of squares of the summed gradient in team_summed_rows. After the next barrier, each worker has
	 * that gradient in the rows that it updates, and zeros in the others. */
	double (*sum)(Team *t, SparseMat gradient);
};

static inline Stripes team_summed_rows(const Team *t, Mat block)
{
	return (Stripes){.first = t->rank, .step = t->size, .end = block.rows};
}

/* The most rows that one worker updates. They lie together, since memory is much faster in long runs. */
static inline int team_share(const Team *t, Mat block)
{
	return t->shares_weights ? (block.rows + t->size - 1) / t->size : block.rows;
}

static inline Interval team_updated_rows(const Team *t, Mat block)
{
	const int share = team_share(t, block), from = t->shares_weights ? t->rank * share : 0;

	return (Interval){.from = MIN(from, block.rows), .to = MIN(from + share, block.rows)};
}

/* Returns when the rows that the other workers have written in shared weights may be read. */
static inline void team_settle(Team *t)
{
	char none;

	if (t->shares_weights)
		t->gather(t, &none, &none, 0);
}
