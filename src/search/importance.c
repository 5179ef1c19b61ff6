#include "search/importance.h"

#include "base/random.h"
#include "search/problem.h"
#include "search/stopping.h"
#include "search/surrogate.h"

enum { SAMPLES = 1024, SPARE_TRIALS = 3 };

/* A search crowds round its best point, so of many trials an even spread is taken, and not the best. */
static Surrogate *fit_trials(const Problem *p, const Trials *trials, size_t goal)
{
	double *losses = stopping_final_losses(trials->at, trials->count), point[MAX_PARAMETERS];
	Surrogate *s = surrogate_new(p->dimensions, p->ranges, false);
	ARRAY(size_t) usable = {0};

	for (size_t i = 0; i < trials->count; i++)
		if (trial_has_loss(&trials->at[i]))
			ARRAY_PUSH(usable, i);
	if (usable.count < p->dimensions + SPARE_TRIALS)
		fail("importance needs at least %zu trials with a value, and the log has %zu",
		     p->dimensions + SPARE_TRIALS, usable.count);
	const size_t taken = MIN(usable.count, SURROGATE_MAX_KNOWN);

	for (size_t k = 0; k < taken; k++) {
		const size_t i = usable.at[k * usable.count / taken];

		surrogate_add(s, problem_point(p, trials->at[i].values, point),
		              goal ? trials->at[i].second_loss : losses[i], 0);
	}
	surrogate_prepare(s, NULL, 0);
	free(usable.at);
	free(losses);
	return s;
}

static double draw_position(const Range *range, Random *r)
{
	return range_position(range, range_value(range, random_uniform(r)));
}

/* Jansen's estimator: the mean square change when one parameter is drawn again. A budget is held at full length. */
double importance_of(const Problem *p, const Trials *trials, size_t goal, double *shares)
{
	Surrogate *s = fit_trials(p, trials, goal);
	const size_t tuned = problem_tuned(p);
	const double explained = surrogate_explained(s);
	Random r = random_keyed(0, 0);
	double point[MAX_PARAMETERS], sum = 0;

	memset(shares, 0, tuned * sizeof *shares);
	if (p->has_budget)
		point[tuned] = range_position(&p->ranges[tuned], p->ranges[tuned].high);
	for (int sample = 0; sample < SAMPLES; sample++) {
		for (size_t i = 0; i < tuned; i++)
			point[i] = draw_position(&p->ranges[i], &r);
		const double base = surrogate_mean(s, point);

		for (size_t i = 0; i < tuned; i++) {
			const double kept = point[i];

			point[i] = draw_position(&p->ranges[i], &r);
			const double change = surrogate_mean(s, point) - base;

			point[i] = kept;
			shares[i] += change * change;
			sum += change * change;
		}
	}
	for (size_t i = 0; i < tuned && sum > 0; i++)
		shares[i] /= sum;
	surrogate_free(s);
	return explained;
}
