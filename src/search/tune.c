#include "search/tune.h"

#include <math.h>

#include "base/progress.h"
#include "search/log.h"
#include "search/problem.h"
#include "search/stopping.h"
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
	Search *search;
	Log *log; /* or NULL */
	Trials trials;
	ARRAY(Slot) slots;
	ARRAY(size_t) waiting; /* trials that are chosen but not running */
	size_t lag, budget;
	size_t asked, told, shown; /* counts of trials from the first; all that are shown are finished */
	bool exhausted, succeeded, has_header;
	double start[MAX_PARAMETERS];
	Progress progress;
} Tuner;

/* How many trials are known to the one at this index. */
static size_t known_to(const Tuner *t, size_t index)
{
	return index + 1 - MIN(index + 1, t->lag);
}

static double *to_point(const Problem *p, const double *values, double *point)
{
	for (size_t i = 0; i < p->dimensions; i++)
		point[i] = range_position(&p->ranges[i], values[i]);
	return point;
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

static bool may_choose(const Tuner *t)
{
	const double limit = t->tuning->seconds;
	const bool late = limit > 0 && t->asked > 0 && clock_seconds() - t->progress.started >= limit;

	return !t->exhausted && !late && t->asked < t->budget;
}

/* Gives the search the next trial of the log, or has it choose one. False if that must wait or cannot be. */
static bool advance(Tuner *t)
{
	const Problem *p = t->problem;
	double point[MAX_PARAMETERS];

	if (!may_choose(t) || t->shown < known_to(t, t->asked))
		return false;
	for (; t->told < known_to(t, t->asked); t->told++)
		search_tell(t->search, stopping_final_loss(&t->trials.at[t->told], t->trials.at, t->told));
	Trial *trial = trials_reach(&t->trials, t->asked);

	if (trial->status) {
		search_adopt(t->search, to_point(p, trial->values, point));
	} else if (search_ask(t->search, point)) {
		trial->values = NEW(double, p->dimensions);
		for (size_t i = 0; i < p->dimensions; i++)
			trial->values[i] =
				t->asked == 0 && p->start ? p->start[i] : range_value(&p->ranges[i], point[i]);
		ARRAY_PUSH(t->waiting, t->asked);
	} else {
		t->exhausted = true;
		return false;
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
	check_hope(t, trial, end == RUN_HOPELESS ? 1 : MIN(SAME_FAILURES, t->budget));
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
	double point[MAX_PARAMETERS];

	*t = (Tuner){.out = out, .tuning = tuning, .problem = p, .progress = progress_start("trials", tuning->trials)};
	if (tuning->log) {
		t->log = log_open(tuning->log, p, &t->trials);
		log_check_inputs(t->log, tuning->files, tuning->allow_changed);
	}
	t->budget = tuning->trials ? (size_t)tuning->trials : MAX_TRIALS;
	t->search = search_new((SearchSettings){tuning->method, p->dimensions, tuning->whales,
	                                        tuning->trials ? t->budget : TUNE_TRIALS, tuning->seed,
	                                        p->start ? to_point(p, p->start, t->start) : NULL, p->ranges});
	for (const Trial *trial = t->trials.at; trial < t->trials.at + t->trials.count; trial++) {
		if (trial->status)
			search_exclude(t->search, to_point(p, trial->values, point));
		t->succeeded |= trial_has_loss(trial);
	}
	make_slots(t, tuning->hosts);
}

static void conclude(Tuner *t)
{
	const Trial *best = NULL;

	for (size_t i = 0; i < t->trials.count; i++) {
		const Trial *trial = &t->trials.at[i];

		if (trial->status && i >= t->shown)
			show(t, i); /* from the log, beyond a gap that the budget left open */
		if (trial->status == TRIAL_OK && (!best || trial->loss < best->loss))
			best = trial;
	}
	progress_clear(&t->progress);
	if (!best)
		fail("no trial succeeded");
	if (t->tuning->best_only)
		summary_options(t->out, t->problem, best);
}

void tune(FILE *out, const Tuning *tuning)
{
	Tuner t;

	begin(&t, out, tuning);
	show_finished(&t);
	if (t.shown < t.budget) {
		hosts_connect(tuning->hosts, tuning->files);
		while (step(&t))
			continue;
	}
	conclude(&t);
	if (t.log)
		log_close(t.log);
	search_free(t.search);
	trials_free(&t.trials);
	free(t.slots.at);
	free(t.waiting.at);
}
