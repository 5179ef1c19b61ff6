/* woa: tune a command's parameters by whale optimisation. */
#include <signal.h>

#include "cmd/cli.h"
#include "search/problem.h"
#include "search/tune.h"

#define MAX_SECONDS 1e9

static void end_jobs_then_die(int number)
{
	if (jobs_defer_signal(number)) // NOLINT(bugprone-signal-handler): it only touches two sig_atomic_t
		return;
	signal(number, SIG_DFL);
	raise(number);
}

int main(int argc, char **argv)
{
	Problem problem = {0};
	Tuning t = {.run.problem = &problem, .whales = SEARCH_WHALES, .trials = TUNE_TRIALS, .seed = 1};
	TextList ranges = {0}, starts = {0}, logins = {0};
	int jobs = 1;
	const Option options[] = {
		{'p', "parameter", "tune {NAME} over LOW:HIGH[:int][:log] or A,B,C", OPT_LIST(&ranges, "NAME=RANGE")},
		{'s', "start", "use this value in the first trial", OPT_LIST(&starts, "NAME=VALUE")},
		{'c', "column", "the objective's column (default value, else valid_loss)",
	         OPT_TEXT(&problem.column, "NAME")},
		{0, "maximise", "seek the highest value, not the lowest", OPT_FLAG(&problem.maximise)},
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
		{'b', "best", "print only the best settings, as --NAME VALUE...", OPT_FLAG(&t.best_only)},
		{0},
	};
	char **command = cli_parse(argc, argv,
	                           "-p NAME=RANGE... [OPTION...] -- COMMAND\n"
	                           "Find the values of each {NAME} in COMMAND for which it prints the best result.",
	                           options);

	if (cli_given("time") && !cli_given("trials"))
		t.trials = 0;
	problem_parse(&problem, ranges, starts, command);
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
