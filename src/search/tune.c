#include "search/tune.h"

#include <math.h>

#include "base/progress.h"
#include "search/front.h"
#include "search/log.h"
#include "search/plan.h"
#include "search/problem.h"
#include "search/summary.h"

enum {
	SAME_FAILURES = 5, /* a search whose first trials all fail alike is given up */
	MOST_LOSSES = 2,   /* a slot that loses this many runs in a row is no longer used */
};

/* A place for one run on a host. */
typedef struct {
	const Host *host;
	TrialRun run;
	size_t index; /* of its trial */
	int losses;
} Slot;

typedef struct {
	FILE *out;
	const Tuning *tuning;
	const Problem *problem;
	Plan plan;
	Log *log; /* or NULL */
	Trials trials;
	ARRAY(Slot) slots;
	ARRAY(size_t) waiting; /* trials that are chosen but not running */
	size_t lag, limit;
	size_t asked, shown; /* counts of trials from the first; all that are shown are finished */
	bool overtime;       /* a trial has started after the time was up */
	bool exhausted, succeeded, has_header;
	Progress progress;
} Tuner;

/* How many trials are known to the one at this index. */
static size_t known_to(const Tuner *t, size_t index)
{
	return index + 1 - MIN(index + 1, t->lag);
}

static void show(Tuner *t, size_t index)
{
	if (t->tuning->best_only)
		return;
	progress_clear(&t->progress);
	if (!t->has_header)
		summary_header(t->out, t->problem);
	t->has_header = true;
	summary_row(t->out, t->problem, index + 1, &t->trials.at[index]);
}

static void show_finished(Tuner *t)
{
	while (t->shown < t->trials.count && t->trials.at[t->shown].status)
		show(t, t->shown++);
	progress_show(&t->progress, "tuning", (double)t->shown);
}

static double share_of_time(const Tuner *t)
{
	return t->tuning->seconds > 0 ? (clock_seconds() - t->progress.started) / t->tuning->seconds : 0;
}

/* Whether every trial has finished, and there are results from short ones only. */
static bool lacks_full_length(const Tuner *t)
{
	for (size_t i = 0; i < t->trials.count; i++)
		if (trial_is_complete(t->problem, &t->trials.at[i]))
			return false;
	return t->problem->has_budget && t->succeeded && t->shown >= t->asked;
}

/* Passes over the next trial if the log has it, or else chooses its values. False if that must wait or cannot be. */
static bool advance(Tuner *t)
{
	const bool late = t->asked > 0 && share_of_time(t) >= 1;
	const size_t known = late ? t->asked : known_to(t, t->asked);

	if (t->exhausted || t->asked >= t->limit || t->shown < known ||
	    (late && (t->overtime || !lacks_full_length(t))))
		return false;
	Trial *trial = trials_reach(&t->trials, t->asked);

	if (!trial->status) {
		const double counted = t->tuning->trials ? (double)(t->asked + 1) / (double)t->limit : 0;
		double *values = NEW(double, t->problem->dimensions);

		t->exhausted = !plan_next(&t->plan, &t->trials, t->asked, known,
		                          fmin(fmax(counted, share_of_time(t)), 1), values);
		if (t->exhausted) {
			free(values);
			return false;
		}
		trial->values = values;
		t->overtime = late;
		ARRAY_PUSH(t->waiting, t->asked);
	}
	t->asked++;
	return true;
}

static bool is_usable(const Slot *slot)
{
	return slot->host->usable && slot->losses < MOST_LOSSES;
}

static void fill(Tuner *t, Slot *slot)
{
	while (t->waiting.count == 0)
		if (!advance(t))
			return;
	slot->index = t->waiting.at[--t->waiting.count];
	slot->run = run_start(&t->tuning->run, slot->host, slot->index + 1, t->trials.at[slot->index].values);
}

/* Gives up if at least `fewest` trials have finished, and all have failed as this one did. The failures are taken out
 * of the log, so that it can serve the mended command.
 */
static void check_hope(const Tuner *t, const Trial *latest, size_t fewest)
{
	size_t alike = 0;

	if (t->succeeded || latest->status != TRIAL_FAILED)
		return;
	for (const Trial *other = t->trials.at; other < t->trials.at + t->trials.count; other++) {
		if (other->status && (other->status != TRIAL_FAILED || strcmp(other->error, latest->error) != 0))
			return;
		alike += other->status == TRIAL_FAILED;
	}
	if (alike < fewest)
		return;
	if (t->log)
		log_undo(t->log);
	fail("the command cannot work: %s", latest->error);
}

static void collect(Tuner *t, Slot *slot)
{
	Trial *trial = &t->trials.at[slot->index];
	const RunEnd end = run_end(&slot->run, trial);
	const Login *login = &slot->host->login;

	if (end == RUN_LOST) {
		warning("trial %zu was lost on %s, and will be run again: %s", slot->index + 1, login->name,
		        trial->error);
		slot->losses++;
		ARRAY_PUSH(t->waiting, slot->index);
		return;
	}
	slot->losses = 0;
	t->succeeded |= trial_has_loss(trial);
	check_hope(t, trial, end == RUN_HOPELESS ? 1 : MIN(SAME_FAILURES, t->limit));
	if (t->log)
		log_add(t->log, slot->index + 1, trial, login->ssh ? login->name : NULL);
	if (trial->error)
		warning("trial %zu: %s", slot->index + 1, trial->error);
}

/* Starts what can be started, then waits for news of the runs. False when there is nothing to wait for. */
static bool step(Tuner *t)
{
	Slot *const end = t->slots.at + t->slots.count;
	double seconds = INFINITY;
	bool running = false, usable = false;

	show_finished(t);
	for (Slot *slot = t->slots.at; slot < end; slot++) {
		if (!slot->run.job && is_usable(slot))
			fill(t, slot);
		if (slot->run.job)
			seconds = fmin(seconds, run_time_left(&slot->run));
		running |= slot->run.job != NULL;
		usable |= is_usable(slot);
	}
	if (!usable)
		fail("no host is left to run trials on");
	if (!running)
		return false;
	jobs_wait(seconds);
	for (Slot *slot = t->slots.at; slot < end; slot++)
		if (slot->run.job && run_follow(&slot->run, t->trials.at, known_to(t, slot->index)))
			collect(t, slot);
	return true;
}

/* Hosts take turns, so that a short search is spread over them all. */
static void make_slots(Tuner *t, Hosts hosts)
{
	for (int job = 0; job < MAX_JOBS; job++)
		for (size_t i = 0; i < hosts.count; i++)
			if (job < hosts.at[i].jobs)
				ARRAY_PUSH(t->slots, (Slot){.host = &hosts.at[i]});
	t->lag = 2 * t->slots.count - 1; /* slack, so that one slow trial does not leave the other slots idle */
}

static void begin(Tuner *t, FILE *out, const Tuning *tuning)
{
	const Problem *p = tuning->run.problem;

	*t = (Tuner){.out = out, .tuning = tuning, .problem = p, .progress = progress_start("trials", tuning->trials)};
	if (tuning->log) {
		t->log = log_open(tuning->log, p, &t->trials);
		log_check_inputs(t->log, tuning->files, tuning->allow_changed);
	}
	t->limit = tuning->trials ? (size_t)tuning->trials : MAX_TRIALS;
	t->plan = (Plan){.problem = p,
	                 .method = (SearchMethod)tuning->method,
	                 .whales = tuning->whales,
	                 .seed = tuning->seed,
	                 .trials = tuning->trials ? t->limit : TUNE_TRIALS};
	for (size_t i = 0; i < t->trials.count; i++)
		t->succeeded |= trial_has_loss(&t->trials.at[i]);
	make_slots(t, tuning->hosts);
}

static void name_front(const Tuner *t)
{
	const Front front = front_of(t->problem, t->trials.at, t->trials.count);
	Buffer numbers = {0};

	for (size_t i = 0; i < front.count; i++)
		buffer_printf(&numbers, "%s%td", i ? ", " : "", front.at[i] - t->trials.at + 1);
	warning("the trade-off front is trial%s %s; --best prints it alone", front.count > 1 ? "s" : "",
	        buffer_string(&numbers));
	free(numbers.at);
	free(front.at);
}

static void conclude(Tuner *t)
{
	for (size_t i = t->shown; i < t->trials.count; i++)
		if (t->trials.at[i].status)
			show(t, i); /* from the log, beyond a gap that the limit left open */
	progress_clear(&t->progress);
	summary_require_result(t->problem, &t->trials);
	if (t->tuning->best_only)
		summary_best(t->out, t->problem, &t->trials);
	else if (problem_goals(t->problem) > 1)
		name_front(t);
}

void tune(FILE *out, const Tuning *tuning)
{
	Tuner t;

	begin(&t, out, tuning);
	show_finished(&t);
	if (t.shown < t.limit) {
		hosts_connect(tuning->hosts, tuning->files);
		while (step(&t))
			continue;
	} else if (t.log && log_has_other_ranges(t.log)) {
		warning("%s has %zu trials already; raise --trials to search the new ranges", tuning->log, t.shown);
	}
	conclude(&t);
	if (t.log)
		log_close(t.log);
	trials_free(&t.trials);
	free(t.slots.at);
	free(t.waiting.at);
}
