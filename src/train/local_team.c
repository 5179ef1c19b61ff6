#include "train/local_team.h"

#include <assert.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

#include "base/progress.h"
#include "kernel/worker_process.h"

#define SPIN_SECONDS 1e-4 /* about what it costs to sleep and be woken */

enum { RECORD_BYTES = 512, WATCH_NANOSECONDS = 100000000 };

typedef struct {
	_Alignas(64) sem_t released;
	/* Gathers use the two in turn: nobody can start the next but one before everyone has read this one. */
	char records[2][RECORD_BYTES];
} Seat;

typedef struct {
	atomic_int arrived;
	Seat seats[];
} Barrier;

typedef struct {
	Team base;
	Weights *weights;
	Optimiser *optimiser;
	uint8_t **used;
	Barrier *barrier;
	SparseMat *gradients; /* of each worker */
	pid_t *pids;          /* in the leader; 0 for one that is not running */
	int turn;
} LocalTeam;

static void *shared_zeros(size_t size)
{
	void *block = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (block == MAP_FAILED)
		fail("out of memory: give fewer --workers");
	madvise(block, size, MADV_HUGEPAGE); /* a hint */
	return block;
}

/* Gives a copy in the other kind of memory, and releases the original. NULL stays NULL. */
static void *moved(void *block, size_t size, bool to_shared)
{
	if (!block)
		return NULL;
	void *copy = memcpy(to_shared ? shared_zeros(size) : memory_unset(size, 1), block, size);

	if (to_shared)
		free(block);
	else
		munmap(block, MAX(size, 1));
	return copy;
}

static void move_mat(Mat *m, bool to_shared)
{
	m->data = moved(m->data, mat_size(*m) * sizeof(float), to_shared);
}

static float *rebased(const float *pointer, uintptr_t from, float *to)
{
	return pointer ? to + ((uintptr_t)pointer - from) / sizeof(float) : NULL;
}

/* The blocks were at these addresses. */
static void follow_blocks(Weights *w, uintptr_t values, uintptr_t gradients)
{
	w->learning.data = rebased(w->learning.data, values, w->values.data);
	for (size_t i = 0; i < w->list.count; i++) {
		Tensor *x = &w->list.at[i]->tensor;

		x->value.data = rebased(x->value.data, values, w->values.data);
		x->grad.data = rebased(x->grad.data, gradients, w->gradients.data);
	}
}

static void move_state(const LocalTeam *t, bool to_shared)
{
	Weights *w = t->weights;
	const uintptr_t values = (uintptr_t)w->values.data, gradients = (uintptr_t)w->gradients.data;

	move_mat(&w->values, to_shared);
	move_mat(&w->gradients, to_shared);
	follow_blocks(w, values, gradients);
	move_mat(&t->optimiser->mean, to_shared);
	move_mat(&t->optimiser->square, to_shared);
	move_mat(&t->optimiser->average, to_shared);
	*t->used = moved(*t->used, sparse_segments(w->gradients), to_shared);
}

static void kill_workers(const LocalTeam *t)
{
	for (int rank = 1; rank < t->base.size; rank++)
		if (t->pids[rank])
			worker_process_end(t->pids[rank]);
}

static void fail_if_any_ended(const LocalTeam *t)
{
	for (int rank = 1; rank < t->base.size; rank++) {
		const char *fate = worker_process_fate(t->pids[rank]);

		if (!fate)
			continue;
		t->pids[rank] = 0;
		kill_workers(t);
		fail("worker %d of %d died (%s); --resume carries on from the last checkpoint, if there is one",
		     rank + 1, t->base.size, fate);
	}
}

static bool is_released_in_time(sem_t *released)
{
	struct timespec limit;

	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_nsec += WATCH_NANOSECONDS;
	limit.tv_sec += limit.tv_nsec / 1000000000;
	limit.tv_nsec %= 1000000000;
	return sem_timedwait(released, &limit) == 0;
}

static void wait_for_all(const LocalTeam *t)
{
	Barrier *b = t->barrier;
	sem_t *released = &b->seats[t->base.rank].released;

	if (atomic_fetch_add(&b->arrived, 1) + 1 == t->base.size) {
		atomic_store(&b->arrived, 0);
		for (int rank = 0; rank < t->base.size; rank++)
			sem_post(&b->seats[rank].released);
	}
	for (const double end = clock_seconds() + SPIN_SECONDS; clock_seconds() < end;)
		if (sem_trywait(released) == 0)
			return;
	while (!is_released_in_time(released))
		if (!t->base.rank)
			fail_if_any_ended(t);
}

static void all_gather(Team *base, const void *own, void *all, size_t size)
{
	LocalTeam *t = (LocalTeam *)base;

	assert(size <= RECORD_BYTES);
	t->turn = !t->turn;
	memcpy(t->barrier->seats[base->rank].records[t->turn], own, size);
	wait_for_all(t);
	for (int rank = 0; rank < base->size; rank++)
		memcpy((char *)all + (size_t)rank * size, t->barrier->seats[rank].records[t->turn], size);
}

static double sum(Team *base, SparseMat gradient)
{
	const LocalTeam *t = (const LocalTeam *)base;

	if (base->size == 1)
		return mat_sum_squares(gradient.values);
	wait_for_all(t);
	return sparse_collect(t->gradients, base->size, base->rank, team_summed_rows(base, gradient.values),
	                      team_share(base, gradient.values));
}

static void become_worker(LocalTeam *t, int rank)
{
	Weights *w = t->weights;
	const uintptr_t leaders = (uintptr_t)w->gradients.data;

	t->base.rank = rank;
	w->gradients = t->gradients[rank].values;
	*t->used = t->gradients[rank].used;
	follow_blocks(w, (uintptr_t)w->values.data, leaders);
}

static size_t barrier_size(int workers)
{
	return sizeof(Barrier) + (size_t)workers * sizeof(Seat);
}

Team *local_team_start(int size, Weights *w, Optimiser *o, uint8_t **used)
{
	LocalTeam *t = NEW(LocalTeam, 1);

	*t = (LocalTeam){.base = {.size = size, .shares_weights = true, .gather = all_gather, .sum = sum},
	                 .weights = w,
	                 .optimiser = o,
	                 .used = used,
	                 .barrier = shared_zeros(barrier_size(size)),
	                 .gradients = NEW(SparseMat, size),
	                 .pids = NEW(pid_t, size)};
	for (int rank = 0; rank < size; rank++)
		if (sem_init(&t->barrier->seats[rank].released, true, 0) != 0)
			fail_errno("a semaphore");
	if (size == 1)
		return &t->base;
	move_state(t, true);
	const Mat block = w->gradients;

	t->gradients[0] = (SparseMat){.values = block, .used = *used};
	for (int rank = 1; rank < size; rank++)
		t->gradients[rank] = (SparseMat){
			.values = mat_of(shared_zeros(mat_size(block) * sizeof(float)), block.rows, block.cols),
			.used = shared_zeros(sparse_segments(block))};
	for (int rank = 1; rank < size && !t->base.rank; rank++)
		if (!(t->pids[rank] = worker_process_start()))
			become_worker(t, rank);
	return &t->base;
}

void local_team_end(Team *base)
{
	LocalTeam *t = (LocalTeam *)base;
	const Mat block = t->weights->gradients;

	kill_workers(t);
	for (int rank = 1; rank < base->size; rank++) {
		munmap(t->gradients[rank].values.data, mat_size(block) * sizeof(float));
		munmap(t->gradients[rank].used, sparse_segments(block));
	}
	if (base->size > 1)
		move_state(t, false);
	munmap(t->barrier, barrier_size(base->size));
	free(t->gradients);
	free(t->pids);
	free(t);
}
