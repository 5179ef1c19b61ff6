#include "search/review.h"

#include "search/log.h"
#include "search/plot.h"
#include "search/problem.h"
#include "search/summary.h"

void review(FILE *out, const char *path, Review what)
{
	Problem problem = {0};
	Trials trials = {0};
	Log *log = log_read(path, &problem, &trials);
	bool has_loss = false;

	if (what == REVIEW_REPORT)
		summary_header(out, &problem);
	for (size_t i = 0; i < trials.count; i++) {
		if (what == REVIEW_REPORT && trials.at[i].status)
			summary_row(out, &problem, i + 1, &trials.at[i]);
		has_loss |= trial_has_loss(&trials.at[i]);
	}
	if (!has_loss)
		fail("no trial succeeded");
	if (what == REVIEW_BEST)
		summary_best(out, &problem, &trials);
	if (what == REVIEW_IMPORTANCE)
		summary_importance(out, &problem, &trials);
	if (what == REVIEW_PLOT)
		plot_trials(out, &problem, &trials);
	log_close(log);
	trials_free(&trials);
	problem_free(&problem);
}
