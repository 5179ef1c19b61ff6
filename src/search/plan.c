#include "search/plan.h"

#include <math.h>

#include "search/front.h"
#include "search/problem.h"
#include "search/stopping.h"

enum { PROMOTED_ONE_IN = 3 };

/* What one choice is made from. */
typedef struct {
	const Plan *plan;
	const Problem *problem;
	const Trial *trials;
	size_t count, index, known;
} History;

static bool is_on(const History *h, size_t index, size_t rung)
{
	return h->trials[index].values && problem_rung(h->problem, h->trials[index].values) == rung;
}

static size_t count_on(const History *h, size_t rung, size_t end)
{
	size_t count = 0;

	for (size_t i = 0; i < end; i++)
		count += is_on(h, i, rung);
	return count;
}

/* Whether a trial on the rung has a loss, or may yet have one. */
static bool is_opened(const History *h, size_t rung)
{
	for (size_t i = 0; i < h->index; i++)
		if (is_on(h, i, rung) && (i >= h->known || trial_has_loss(&h->trials[i])))
			return true;
	return false;
}

/* Once trials are being stopped, a poor guess is cheap and many losses are only forecasts, so boldness pays. It would
 * keep the search from closing in, so it ends half way.
 */
static bool should_be_bold(const History *h)
{
	if (h->index % h->plan->trials >= h->plan->trials / 2)
		return false;
	for (size_t i = 0; i < h->known; i++)
		if (h->trials[i].status == TRIAL_STOPPED)
			return true;
	return false;
}

static bool was_promoted(const History *h, const Trial *t, size_t rung)
{
	for (const Trial *other = h->trials; other < h->trials + h->count; other++)
		if (other->values && problem_rung(h->problem, other->values) >= rung &&
		    memcmp(other->values, t->values, problem_tuned(h->problem) * sizeof *t->values) == 0)
			return true;
	return false;
}

static int by_loss(const void *a, const void *b)
{
	const Trial *x = *(const Trial *const *)a, *y = *(const Trial *const *)b;

	return x->loss != y->loss ? (x->loss < y->loss ? -1 : 1) : (x > y) - (x < y);
}

/* The best trial that has yet to run on `rung`, among the best third of the nearest rung below that has results, or
 * among all of them if `any`. NULL if there is none.
 */
static const Trial *promotion_to(const History *h, size_t rung, bool any)
{
	ARRAY(const Trial *) ranked = {0};
	const Trial *chosen = NULL;
	size_t from = rung;

	while (from > 0 && ranked.count == 0 && (any || from == rung)) {
		from--;
		for (size_t i = 0; i < h->known; i++)
			if (is_on(h, i, from) && h->trials[i].status == TRIAL_OK)
				ARRAY_PUSH(ranked, &h->trials[i]);
	}
	if (ranked.count)
		qsort(ranked.at, ranked.count, sizeof(const Trial *), by_loss);
	const size_t quota = any ? ranked.count : MIN(ranked.count, count_on(h, from, h->known) / PROMOTED_ONE_IN);

	for (size_t i = 0; i < quota && !chosen; i++)
		if (!was_promoted(h, ranked.at[i], rung))
			chosen = ranked.at[i];
	free(ranked.at);
	return chosen;
}

static double lowest_on(const History *h, size_t rung, const double *losses)
{
	double lowest = NAN;

	for (size_t i = 0; i < h->known; i++)
		lowest = is_on(h, i, rung) ? fmin(lowest, losses[i]) : lowest;
	return lowest;
}

/* Shorter trials may favour other settings, so they are only hints, with their best moved level with this rung's. */
static void hint_from_below(Search *s, const History *h, size_t rung, const double *losses)
{
	double point[MAX_PARAMETERS];

	for (size_t below = 0; below < rung; below++) {
		const double shift = lowest_on(h, rung, losses) - lowest_on(h, below, losses);

		for (size_t i = 0; i < h->known && !isnan(shift); i++)
			if (is_on(h, i, below))
				search_hint(s, problem_point(h->problem, h->trials[i].values, point), losses[i] + shift,
				            (int)(rung - below));
	}
}

/* Asks a search whose trials are those of one rung. */
static bool search_on(const History *h, size_t rung, double *values)
{
	const Problem *p = h->problem;
	double point[MAX_PARAMETERS], start[MAX_PARAMETERS];
	const bool paired = problem_goals(p) == 2;
	const Scalarisation weights =
		paired ? front_scalarisation(p, h->trials, h->known, h->index) : (Scalarisation){0};
	Search *s = search_new((SearchSettings){
		.method = h->plan->method,
		.dimensions = problem_tuned(p),
		.whales = rung ? 1 : h->plan->whales, /* promotions and hints take the place of an opening */
		.budget = h->plan->trials,
		.seed = h->plan->seed + rung,
		.start = p->start ? problem_point(p, p->start, start) : NULL,
		.ranges = p->ranges,
		.bold = should_be_bold(h),
	});
	double *losses = stopping_final_losses(h->trials, h->known);

	hint_from_below(s, h, rung, losses);
	for (size_t i = 0; i < h->count; i++) {
		const Trial *t = &h->trials[i];

		if (!is_on(h, i, rung))
			continue;
		problem_point(p, t->values, point);
		if (i > h->index)
			search_exclude(s, point);
		else
			search_adopt(s, point);
		if (i < h->known)
			search_tell(s, paired ? front_scalar_loss(&weights, t) : losses[i]);
	}
	const bool found = search_ask(s, point);

	for (size_t i = 0; found && i < problem_tuned(p); i++)
		values[i] = range_value(&p->ranges[i], point[i]);
	search_free(s);
	free(losses);
	return found;
}

/* Successive halving without waiting for a rung to fill, as in Li and others' ASHA (2020). The rung on which new points
 * start rises as the search goes on, so that settings which only pay in a long run are still found.
 */
bool plan_next(const Plan *plan, const Trials *trials, size_t index, size_t known, double spent, double *values)
{
	const Problem *p = plan->problem;
	const History h = {.plan = plan,
	                   .problem = p,
	                   .trials = trials->at,
	                   .count = trials->count,
	                   .index = index,
	                   .known = known};
	const size_t top = problem_top_rung(p);
	const size_t entry = MIN(top, (size_t)((double)(top + 1) * pow(spent, 1.5)));
	const Trial *promoted = NULL;
	size_t rung = top;

	if (index == 0 && p->start) {
		memcpy(values, p->start, p->dimensions * sizeof *values);
		return true;
	}
	for (;; rung--) {
		promoted = promotion_to(&h, rung, rung == entry && !is_opened(&h, rung));
		if (promoted || rung == entry)
			break;
	}
	if (promoted)
		memcpy(values, promoted->values, p->dimensions * sizeof *values);
	else if (!search_on(&h, rung, values))
		return rung < top && plan_next(plan, trials, index, known, 1, values);
	if (p->has_budget)
		values[p->dimensions - 1] = (double)rung;
	return true;
}
