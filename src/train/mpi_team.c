#include "train/mpi_team.h"

#include <unistd.h>

#include "base/version.h"
#include "io/mpi.h"

enum { MESSAGE_ROWS = 256 /* the most in one message */ };

typedef struct {
	Team base;
	ARRAY(char) out, in;
} MpiTeam;

static void all_gather(Team *t, const void *own, void *all, size_t size)
{
	(void)t;
	mpi_all_gather(own, all, size);
}

/* The rows from `from` on that one message holds of those that `owner`, taken round the ring, adds up. */
static Stripes message_rows(const Team *t, Mat block, int from, int owner)
{
	return (Stripes){.first = from + (owner + 2 * t->size) % t->size,
	                 .step = t->size,
	                 .end = MIN(block.rows, from + MESSAGE_ROWS * t->size)};
}

/* A ring all-reduce. Each owner's rows go round once, gathering the gradients, and then again, handing out their sum.
 * Whatever the number of ranks, a link carries the segments in use at most twice.
 */
static double sum(Team *base, SparseMat gradient)
{
	MpiTeam *t = (MpiTeam *)base;
	const Mat block = gradient.values;
	const size_t limit = sparse_packed_limit(MESSAGE_ROWS, block.cols);

	ARRAY_RESERVE(t->out, limit);
	ARRAY_RESERVE(t->in, limit);
	for (int from = 0; from < block.rows; from += MESSAGE_ROWS * base->size)
		for (int hop = 1; hop < 2 * base->size - 1; hop++) {
			const Stripes sent = message_rows(base, block, from, base->rank - hop);

			mpi_pass_on(t->out.at, sparse_pack(t->out.at, gradient, sent, hop < base->size), t->in.at,
			            limit);
			sparse_add_packed(gradient, message_rows(base, block, from, base->rank - hop - 1), t->in.at);
		}
	return sparse_squares(gradient, team_summed_rows(base, block));
}

Team *mpi_team_join(void)
{
	MpiTeam *t = NEW(MpiTeam, 1);

	if (mpi_launched_ranks() > MAX_WORKERS)
		fail_usage("there are %d ranks, and the limit is %d", mpi_launched_ranks(), MAX_WORKERS);
	t->base = (Team){.rank = mpi_start(), .size = mpi_launched_ranks(), .gather = all_gather, .sum = sum};
	return &t->base;
}

/* One rank says what is wrong, and its launcher then ends the others. */
static _Noreturn void refuse(const Team *t, int rank, const char *what, const char *name)
{
	while (t->rank)
		pause();
	fail("rank %d has %s%s than rank 0: all must run one release, with the same options and input", rank, what,
	     name);
}

static void agree_on(const Team *t, uint64_t hash, const char *what)
{
	uint64_t hashes[MAX_WORKERS];

	mpi_all_gather(&hash, hashes, sizeof hash);
	for (int rank = 1; rank < t->size; rank++)
		if (hashes[rank] != hashes[0])
			refuse(t, rank, what, "");
}

void mpi_team_agree(const Team *t, const Model *m, uint64_t fingerprint)
{
	const char *pattern = m->network.processor.source_template;
	const Recipe own = model_recipe(m);
	Recipe *recipes = NEW(Recipe, t->size);

	agree_on(t, hash_pair(hash_span(span_of(BALEEN_VERSION)), sizeof own), "another release of train");
	agree_on(t, fingerprint, "other text");
	agree_on(t, hash_span(span_of(m->architecture->name)), "another --architecture");
	agree_on(t, hash_span(span_of(pattern ? pattern : "")), "another --template");
	mpi_all_gather(&own, recipes, sizeof own);
	for (int rank = 1; rank < t->size; rank++)
		if (recipe_difference(recipes[0], recipes[rank]))
			refuse(t, rank, "another --", recipe_difference(recipes[0], recipes[rank]));
	free(recipes);
	agree_on(t, weights_hash(m->network.weights.values), "other starting weights");
}

void mpi_team_copy_leader(Model *m, const Optimiser *o)
{
	const Mat blocks[] = {m->network.weights.learning, o->mean, o->square, o->average};

	mpi_broadcast(&m->training, sizeof m->training);
	for (size_t i = 0; i < COUNT_OF(blocks); i++)
		mpi_broadcast(blocks[i].data, mat_size(blocks[i]) * sizeof(float));
	weights_changed(&m->network.weights);
}

void mpi_team_leave(Team *base)
{
	MpiTeam *t = (MpiTeam *)base;

	mpi_end();
	free(t->out.at);
	free(t->in.at);
	free(t);
}
