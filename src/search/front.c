#include "search/front.h"

#include <math.h>

#define GOLDEN_SECTION 0.6180339887498949
#define LEAST_WEIGHT 0.02 /* so that a tie in one objective is broken by the other */
#define SUM_SHARE 0.05

static int by_losses(const void *a, const void *b)
{
	const Trial *x = *(const Trial *const *)a, *y = *(const Trial *const *)b;

	if (x->loss != y->loss)
		return x->loss < y->loss ? -1 : 1;
	if (x->second_loss != y->second_loss)
		return x->second_loss < y->second_loss ? -1 : 1;
	return (x > y) - (x < y);
}

Front front_of(const Problem *p, const Trial *trials, size_t count)
{
	Front front = {0};
	size_t kept = 1;

	for (const Trial *t = trials; t < trials + count; t++)
		if (trial_is_complete(p, t))
			ARRAY_PUSH(front, t);
	if (front.count == 0)
		return front;
	qsort(front.at, front.count, sizeof(const Trial *), by_losses);
	for (size_t i = 1; i < front.count; i++)
		if (front.at[i]->second_loss < front.at[kept - 1]->second_loss)
			front.at[kept++] = front.at[i];
	front.count = kept;
	return front;
}

static double loss_of(const Trial *t, size_t goal)
{
	return goal ? t->second_loss : t->loss;
}

/* How far the median trial is above the ideal. Unlike the front's extent, one extreme trial does not stretch it. */
static double typical_excess(const Trial *trials, size_t count, size_t goal, double ideal)
{
	double *excess = NEW(double, count + 1);
	size_t above = 0;

	for (const Trial *t = trials; t < trials + count; t++)
		if (trial_has_loss(t) && loss_of(t, goal) > ideal)
			excess[above++] = loss_of(t, goal) - ideal;
	numbers_sort(excess, above);
	const double median = above ? excess[above / 2] : 1;

	free(excess);
	return median;
}

Scalarisation front_scalarisation(const Problem *p, const Trial *trials, size_t count, size_t turn)
{
	const Front front = front_of(p, trials, count);
	const double spread =
		1.2 * fmod((double)turn * GOLDEN_SECTION, 1) - 0.1; /* a sixth of the turns go to the ends */
	const double share = fmin(fmax(spread, LEAST_WEIGHT), 1 - LEAST_WEIGHT);
	Scalarisation s = {0};

	for (size_t g = 0; g < MAX_GOALS && front.count; g++) {
		s.ideal[g] = loss_of(front.at[g ? front.count - 1 : 0], g);
		s.weight[g] = (g ? 1 - share : share) / typical_excess(trials, count, g, s.ideal[g]);
	}
	free(front.at);
	return s;
}

/* The augmented Chebyshev distance from the ideal. A weighted sum would miss the hollow parts of a front. */
double front_scalar_loss(const Scalarisation *s, const Trial *t)
{
	const double a = s->weight[0] * (t->loss - s->ideal[0]), b = s->weight[1] * (t->second_loss - s->ideal[1]);

	return trial_has_loss(t) ? fmax(a, b) + SUM_SHARE * (a + b) : NAN;
}
