#include "train/optimiser.h"

#include "kernel/update.h"

#define BETA1 0.9
#define BETA2 0.98
#define EPSILON 1e-6
#define WARM_UP 0.01 /* of the run, when there is a cooldown too */

Optimiser optimiser_new(Model *m, double growth)
{
	Optimiser o = {.growth = growth};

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

/* In a batch that has grown, the rate and the weight decay each grow by the square root. Adam's noise and the decay
 * then stay as they were for each record.
 */
static double rate_at(const Optimiser *o, const TrainConfig *s, OptimiserStep step)
{
	const double peak = s->lr * sqrt(o->growth), warm = (step.done + step.epochs / s->epochs) / WARM_UP;

	return s->cooldown == 0 ? peak : peak * MAX(0, MIN(MIN(1, warm), (1 - step.done) / s->cooldown));
}

void optimiser_step(const Optimiser *o, Model *m, OptimiserStep step)
{
	const TrainConfig *s = &m->training;
	const double rate = rate_at(o, s, step), number = (double)step.number;
	const double unbias_mean = 1 - pow(BETA1, number), unbias_root = sqrt(1 - pow(BETA2, number));
	const int from = step.rows.from, rows = step.rows.to - from;

	mat_update(&(Update){
		.weights = mat_rows(m->network.weights.learning, from, rows),
		.gradient = mat_rows(m->network.weights.gradients, from, rows),
		.mean = mat_rows(o->mean, from, rows),
		.square = mat_rows(o->square, from, rows),
		.average = mat_rows(o->average, from, rows),
		.gradient_scale = (float)(s->clip > 0 && step.norm > s->clip ? s->clip / step.norm : 1),
		.rate = (float)(o->mean.data ? rate * unbias_root / unbias_mean : rate),
		.shrink = (float)(1 - rate * s->weight_decay * sqrt(o->growth)),
		.beta1 = (float)BETA1,
		.beta2 = (float)BETA2,
		.epsilon = (float)(EPSILON * unbias_root),
		/* Early on the average forgets faster, so that it does not cling to the random start. */
		.average_share = o->average.data ? (float)MIN(1, MAX(step.epochs / s->average, 8 / number)) : 0,
	});
	weights_changed(&m->network.weights);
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
