/* woa: tune a command's parameters by whale moves and a Gaussian process. */
#include <signal.h>

#include "cmd/cli.h"
#include "search/problem.h"
#include "search/review.h"
#include "search/tune.h"

#define MAX_SECONDS 1e9

static void end_jobs_then_die(int number)
{
	if (jobs_defer_signal(number)) // NOLINT(bugprone-signal-handler): it only touches two sig_atomic_t
		return;
	signal(number, SIG_DFL);
	raise(number);
}

/* The goal's names by source, and the second goal's by direction, as the options give them. */
static void set_goals(Problem *p, const char *const names[3], const char *minimised, const char *maximised)
{
	for (int source = 0; goal_sources[source]; source++) {
		if (names[source] && p->goals[0].name)
			fail_usage("give only one of --column, --key and --pattern");
		if (names[source])
			p->goals[0] = (Goal){
				.source = (GoalSource)source, .name = names[source], .maximise = p->goals[0].maximise};
	}
	if (minimised && maximised)
		fail_usage("give only one of --and-minimise and --and-maximise");
	p->goals[1] = (Goal){
		.source = p->goals[0].source, .name = maximised ? maximised : minimised, .maximise = maximised != NULL};
}

/* Any other option would be ignored, and --maximise or --trials would mislead if they were. */
static Review choose_review(const Option *options)
{
	static const char *const names[] = {[REVIEW_REPORT] = "log",
	                                    [REVIEW_BEST] = "best",
	                                    [REVIEW_IMPORTANCE] = "importance",
	                                    [REVIEW_PLOT] = "plot"};
	Review chosen = REVIEW_REPORT;

	for (const Option *o = options; o->name; o++) {
		size_t i = 0;

		while (i < COUNT_OF(names) && strcmp(o->name, names[i]) != 0)
			i++;
		if (!cli_given(o->name) || i == REVIEW_REPORT)
			continue;
		if (i == COUNT_OF(names))
			fail_usage("--%s needs -p NAME=RANGE... -- COMMAND; without them, the log is only read",
			           o->name);
		if (chosen != REVIEW_REPORT)
			fail_usage("give only one of --best, --importance and --plot");
		chosen = (Review)i;
	}
	return chosen;
}

int main(int argc, char **argv)
{
	Problem problem = {0};
	Tuning t = {.run.problem = &problem, .whales = SEARCH_WHALES, .trials = TUNE_TRIALS, .seed = 1};
	TextList ranges = {0}, starts = {0}, logins = {0};
	const char *names[3] = {0}, *minimised = NULL, *maximised = NULL, *budget = NULL;
	bool importance = false, plot = false;
	int jobs = 1;
	const Option options[] = {
		{'p', "parameter", "tune {NAME} over LOW:HIGH[:STEP][:int][:log] or A,B,C",
	         OPT_LIST(&ranges, "NAME=RANGE")},
		{'s', "start", "use this value in the first trial", OPT_LIST(&starts, "NAME=VALUE")},
		{0, "budget", "start trials at a low {NAME}, and promote the best to the highest",
	         OPT_TEXT(&budget, "NAME=RANGE")},
		{'c', "column", "the objective's column (default value, else valid_loss)",
	         OPT_TEXT(&names[SOURCE_COLUMN], "NAME")},
		{'k', "key", "the objective is under this key in a JSON line", OPT_TEXT(&names[SOURCE_KEY], "NAME")},
		{'e', "pattern", "the objective is the number at this expression's last match",
	         OPT_TEXT(&names[SOURCE_PATTERN], "REGEX")},
		{0, "maximise", "seek the highest value, not the lowest", OPT_FLAG(&problem.goals[0].maximise)},
		{0, "and-minimise", "a second objective: seconds, or another column, key or pattern",
	         OPT_TEXT(&minimised, "NAME")},
		{0, "and-maximise", "the same, for one that should be high", OPT_TEXT(&maximised, "NAME")},
		{'n', "trials", "trials in all; unlimited if only --time is given", OPT_INT(&t.trials, 1, MAX_TRIALS)},
		{0, "time", "start no trial after this many seconds", OPT_REAL(&t.seconds, 1e-3, MAX_SECONDS)},
		{0, "timeout", "end a trial after this many seconds", OPT_REAL(&t.run.timeout, 1e-3, MAX_SECONDS)},
		{0, "no-stop", "let poor trials run to their end", OPT_FLAG(&t.run.no_stop)},
		{'m', "method", "how points are chosen", OPT_CHOICE(&t.method, search_methods)},
		{0, "whales", "whales in the pod", OPT_INT(&t.whales, 1, 1000)},
		{0, "seed", "fixes the search", OPT_SEED(&t.seed)},
		{'j', "jobs", "trials at a time on each host", OPT_INT(&jobs, 1, MAX_JOBS)},
		{0, "threads", "threads that a host's jobs share (default its cores)",
	         OPT_INT(&t.run.threads, 1, 4096)},
		{'S', "sshlogin", "run trials on [JOBS/][USER@]HOST,...; ':' is here", OPT_LIST(&logins, "HOSTS")},
		{0, "transfer", "copy this file or folder to the hosts", OPT_LIST(&t.files, "FILE")},
		{'l', "log", "add trials to this file, and resume from it", OPT_TEXT(&t.log, "FILE")},
		{0, "allow-changed", "resume although a file that COMMAND reads has changed",
	         OPT_FLAG(&t.allow_changed)},
		{'b', "best", "print only the best settings, as --NAME VALUE..., or the trade-off front",
	         OPT_FLAG(&t.best_only)},
		{0, "importance", "from a log: how much each parameter mattered", OPT_FLAG(&importance)},
		{0, "plot", "from a log: each parameter against the objective, as SVG", OPT_FLAG(&plot)},
		{0},
	};
	char **command = cli_parse(
		argc, argv,
		"-p NAME=RANGE... [OPTION...] -- COMMAND\n"
		"Find the values of each {NAME} in COMMAND for which it prints the best result.\n"
		"With --log FILE and no COMMAND, show the trials in FILE, or their --best, --importance or --plot.",
		options);

	if (t.log && !ranges.count && !command[0]) {
		review(stdout, t.log, choose_review(options));
		return cli_finish();
	}
	if (importance || plot)
		fail_usage("--%s reads a log: give it --log FILE and nothing else", plot ? "plot" : "importance");
	if (cli_given("time") && !cli_given("trials"))
		t.trials = 0;
	set_goals(&problem, names, minimised, maximised);
	problem_parse(&problem, ranges, budget, starts, command);
	t.hosts = hosts_parse(logins, jobs, t.files);
	for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
		if (signal(*number, end_jobs_then_die) == SIG_IGN)
			signal(*number, SIG_IGN); /* as nohup asks */
	tune(stdout, &t);
	hosts_free(t.hosts);
	problem_free(&problem);
	free(ranges.at);
	free(starts.at);
	free(logins.at);
	free(t.files.at);
	return cli_finish();
}
