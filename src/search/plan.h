/* plan.h: choosing a trial's values from the trials before it, with successive halving if there is a budget.
 *
 * Nothing is kept between choices. The same trials give the same choice, whether they have just run or come from a log.
 */
#pragma once
#include "search/search.h"
#include "search/trial.h"

typedef struct {
	const Problem *problem;
	SearchMethod method;
	int whales;
	uint64_t seed;
	size_t trials; /* over which steps shrink */
} Plan;

/* Sets the values of the trial at `index`, from the results of the first `known` trials. Those between count as under
 * way, and the values of later ones are avoided. `spent` is the share of the search that is over once this trial is; at
 * 1 it is run at full length. False if no point is left to try.
 */
bool plan_next(const Plan *plan, const Trials *trials, size_t index, size_t known, double spent, double *values);
