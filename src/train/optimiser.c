#include "train/optimiser.h"

#include "kernel/update.h"

#define BETA1 0.9
#define BETA2 0.98
#define EPSILON 1e-6
#define WARM_UP 0.01 /* of the run, when there is a cooldown too */

Optimiser optimiser_new(Model *m)
{
	Optimiser o = {0};

	weights_want_gradients(&m->network.weights);
	if (m->training.optimiser == OPTIMISER_ADAM) {
		o.mean = weights_new_block(m->network.weights.learning);
		o.square = weights_new_block(m->network.weights.learning);
	}
	if (m->training.average > 0) {
		o.average = weights_new_block(m->network.weights.learning);
		mat_copy(o.average, m->network.weights.learning);
	}
	return o;
}

static double rate_at(const TrainConfig *s, double done, double step_share)
{
	if (s->cooldown == 0)
		return s->lr;
	return s->lr * MAX(0, MIN(MIN(1, (done + step_share) / WARM_UP), (1 - done) / s->cooldown));
}

bool optimiser_step(const Optimiser *o, Model *m, uint64_t step, double done, double epochs)
{
	const TrainConfig *s = &m->training;
	const double norm = sqrt(mat_sum_squares(m->network.weights.gradients)),
		     rate = rate_at(s, done, epochs / s->epochs);
	const double unbias_mean = 1 - pow(BETA1, (double)step), unbias_root = sqrt(1 - pow(BETA2, (double)step));

	if (!isfinite(norm))
		return false;
	mat_update(&(Update){
		.weights = m->network.weights.learning,
		.gradient = m->network.weights.gradients,
		.mean = o->mean,
		.square = o->square,
		.average = o->average,
		.gradient_scale = (float)(s->clip > 0 && norm > s->clip ? s->clip / norm : 1),
		.rate = (float)(o->mean.data ? rate * unbias_root / unbias_mean : rate),
		.shrink = (float)(1 - rate * s->weight_decay),
		.beta1 = (float)BETA1,
		.beta2 = (float)BETA2,
		.epsilon = (float)(EPSILON * unbias_root),
		/* Early on the average forgets faster, so that it does not cling to the random start. */
		.average_share = o->average.data ? (float)MIN(1, MAX(epochs / s->average, 8 / (double)step)) : 0,
	});
	weights_changed(&m->network.weights);
	return true;
}

void optimiser_swap_average(const Optimiser *o, Model *m)
{
	if (!o->average.data)
		return;
	mat_swap(m->network.weights.learning, o->average);
	weights_changed(&m->network.weights);
}

void optimiser_free(Optimiser *o)
{
	free(o->mean.data);
	free(o->square.data);
	free(o->average.data);
}
