/* trial.h: what is tuned, and one run of the command. */
#pragma once
#include "search/range.h"

#define MAX_TRIALS 1000000
#define MAX_GOALS 2

typedef enum { SOURCE_COLUMN, SOURCE_KEY, SOURCE_PATTERN } GoalSource;

extern const char *const goal_sources[]; /* their names as options, NULL-terminated */

/* An objective: where it stands in the command's output, and which way is better. */
typedef struct {
	GoalSource source;
	const char *name; /* the column, key or pattern; NULL for the usual columns or a last number */
	bool maximise;
} Goal;

/* What gives a trial's result its meaning. Trials of different problems cannot be compared. */
typedef struct {
	char *command; /* for bash, with {NAME} where a value goes */
	Range *ranges;
	size_t dimensions;
	bool has_budget; /* the last range is not tuned: its choices are the rungs of successive halving, rising */
	double *start;   /* the first trial's values, or NULL */
	Goal goals[MAX_GOALS]; /* there is a second if it has a name */
} Problem;

typedef enum { TRIAL_UNFINISHED, TRIAL_OK, TRIAL_STOPPED, TRIAL_FAILED, TRIAL_TIMEOUT } TrialStatus;

extern const char *const trial_statuses[]; /* their names, NULL-terminated */

/* The lowest loss after each row of a report by epoch; infinite until there is one. */
typedef struct {
	size_t report; /* which of the command's reports it is, from 1; 0 if there is no curve */
	size_t rung;   /* of the trial's budget; only curves of one rung can be compared */
	ARRAY(double) lowest;
} Curve;

typedef struct {
	double *values; /* one a range; NULL until they are chosen */
	TrialStatus status;
	double loss;        /* if it is ok or stopped */
	double second_loss; /* likewise, if there are two objectives */
	Curve curve;
	double seconds;
	char *error; /* if it failed or timed out */
} Trial;

typedef ARRAY(Trial) Trials; /* trial n is at n - 1 */

/* Turns the objective into a loss, which is always minimised, or back again. */
static inline double goal_signed(const Goal *g, double x)
{
	return g->maximise ? -x : x;
}

static inline size_t problem_goals(const Problem *p)
{
	return p->goals[1].name ? 2 : 1;
}

/* How many of the ranges are searched. */
static inline size_t problem_tuned(const Problem *p)
{
	return p->dimensions - p->has_budget;
}

/* The rung of a trial at full length. Without a budget every trial is on it, and it is 0. */
static inline size_t problem_top_rung(const Problem *p)
{
	return p->has_budget ? (size_t)p->ranges[p->dimensions - 1].high : 0;
}

static inline size_t problem_rung(const Problem *p, const double *values)
{
	return p->has_budget ? (size_t)values[p->dimensions - 1] : 0;
}

static inline bool trial_has_loss(const Trial *t)
{
	return t->status == TRIAL_OK || t->status == TRIAL_STOPPED;
}

/* Whether it ran to its end at full length, and so may be the result of the search. */
static inline bool trial_is_complete(const Problem *p, const Trial *t)
{
	return t->status == TRIAL_OK && problem_rung(p, t->values) == problem_top_rung(p);
}

double *problem_point(const Problem *p, const double *values, double *point); /* in the unit cube; returns `point` */
Trial *trials_reach(Trials *trials, size_t index);                            /* adds unfinished trials as needed */
void trials_free(Trials *trials);
