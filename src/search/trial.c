#include "search/trial.h"

const char *const trial_statuses[] = {"unfinished", "ok", "stopped", "failed", "timeout", NULL};
const char *const goal_sources[] = {"column", "key", "pattern", NULL};

double *problem_point(const Problem *p, const double *values, double *point)
{
	for (size_t i = 0; i < p->dimensions; i++)
		point[i] = range_position(&p->ranges[i], values[i]);
	return point;
}

Trial *trials_reach(Trials *trials, size_t index)
{
	while (trials->count <= index)
		ARRAY_PUSH(*trials, (Trial){0});
	return &trials->at[index];
}

void trials_free(Trials *trials)
{
	for (size_t i = 0; i < trials->count; i++) {
		free(trials->at[i].values);
		free(trials->at[i].curve.lowest.at);
		free(trials->at[i].error);
	}
	free(trials->at);
}
