#include "train/workers.h"

#include <unistd.h>

#include "kernel/threads.h"
#include "train/evaluate.h"
#include "train/local_team.h"
#include "train/mpi_team.h"

typedef struct {
	enum { ORDER_STEP, ORDER_EVALUATE, ORDER_END } kind;
	int signal; /* that its sender has had */
	uint64_t epoch, cursor, step;
	double done;
	NgramMix mix; /* for its fitted numbers: each worker has the n-grams */
} Order;

/* Gives the leader's order. The others send one only to pass on a signal. */
static Order exchange(Team *t, const WorkerOptions *o, Order own)
{
	Order *all = NEW(Order, t->size);

	own.signal = *o->stop;
	t->gather(t, &own, all, sizeof own);
	for (int rank = 1; !t->rank && rank < t->size; rank++)
		if (all[rank].signal && !*o->stop)
			raise(all[rank].signal);
	own = all[0];
	free(all);
	return own;
}

static LossStats evaluate_together(Stepper *s)
{
	Team *t = s->team;
	LossStats *all = NEW(LossStats, t->size), sum = {0};

	stepper_release_tape(s); /* evaluation has a tape of its own */
	const LossStats own = evaluate_held_out_part(s->model, s->batcher.corpus, t->rank, t->size);

	t->gather(t, &own, all, sizeof own);
	for (int rank = 0; rank < t->size; rank++)
		loss_stats_add(&sum, all[rank]);
	free(all);
	return sum;
}

static void evaluate_for_leader(Stepper *s, NgramMix mix)
{
	Model *m = s->model;

	mix.ngrams = m->mix.ngrams;
	m->mix = mix;
	if (!s->team->shares_weights)
		optimiser_swap_average(&s->optimiser, m);
	evaluate_together(s);
	if (!s->team->shares_weights)
		optimiser_swap_average(&s->optimiser, m);
	weights_changed(&m->network.weights); /* frees what evaluation has packed */
}

static void follow_orders(Stepper *s, const WorkerOptions *o)
{
	threads_set(o->threads);
	for (Order order; (order = exchange(s->team, o, (Order){0})).kind != ORDER_END;) {
		TrainState run = {.epoch = order.epoch, .cursor = order.cursor, .step = order.step};

		if (order.kind == ORDER_STEP)
			stepper_step(s, &run, order.done);
		else
			evaluate_for_leader(s, order.mix);
	}
}

void workers_start(Stepper *s, const WorkerOptions *o)
{
	if (o->ranks)
		mpi_team_copy_leader(s->model, &s->optimiser);
	s->team = o->ranks ? o->ranks : local_team_start(o->count, &s->model->network.weights, &s->optimiser, &s->used);
	if (!o->ranks && s->team->rank) {
		follow_orders(s, o);
		_exit(EXIT_SUCCESS);
	}
}

void workers_serve(Stepper *s, const WorkerOptions *o)
{
	workers_start(s, o);
	follow_orders(s, o);
	mpi_team_leave(o->ranks);
}

bool workers_step(Stepper *s, const WorkerOptions *o, TrainState *run, double done)
{
	const int all = threads_set(o->threads);

	exchange(s->team, o,
	         (Order){.kind = ORDER_STEP,
	                 .epoch = run->epoch,
	                 .cursor = run->cursor,
	                 .step = run->step,
	                 .done = done});
	const bool is_finite = stepper_step(s, run, done);

	threads_set(all);
	return is_finite;
}

LossStats workers_evaluate(Stepper *s, const WorkerOptions *o)
{
	if (!s->batcher.corpus->held_out.count)
		return (LossStats){0};
	const int all = threads_set(o->threads);

	exchange(s->team, o, (Order){.kind = ORDER_EVALUATE, .mix = s->model->mix});
	const LossStats stats = evaluate_together(s);

	threads_set(all);
	return stats;
}

void workers_end(Stepper *s, const WorkerOptions *o)
{
	if (o->ranks) {
		exchange(s->team, o, (Order){.kind = ORDER_END});
		mpi_team_leave(s->team);
	} else {
		local_team_end(s->team);
	}
	s->team = NULL;
}
