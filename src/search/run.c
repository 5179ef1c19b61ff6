#include "search/run.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/progress.h"
#include "search/shell.h"
#include "search/stopping.h"

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Takes over `value`, which goes into a variable of the setup. */
static Placeholder define(Buffer *setup, size_t index, const char *name, char *value)
{
	const Placeholder p = {name, value, string_printf("WOA_%zu", index)};

	buffer_printf(setup, "export %s=", p.variable);
	shell_word(setup, value);
	buffer_put(setup, '\n');
	return p;
}

TrialRun run_start(const RunSettings *settings, const Host *host, size_t number, const double *values)
{
	const Problem *p = settings->problem;
	const size_t n = p->dimensions;
	Placeholder *placeholders = NEW(Placeholder, n + 2);
	Buffer setup = {0}, command = {0};

	host_setup(host, settings->threads, &setup);
	for (size_t i = 0; i < n; i++)
		placeholders[i] = define(&setup, i, p->ranges[i].name, range_format(&p->ranges[i], values[i]));
	placeholders[n] = define(&setup, n, "trial", string_printf("%zu", number));
	placeholders[n + 1] = (Placeholder){"dir", NULL, JOB_FOLDER};
	shell_fill(&command, p->command, placeholders, n + 2);
	Job *job = job_start(&host->login, buffer_string(&setup), buffer_string(&command));

	for (size_t i = 0; i <= n; i++) {
		free((char *)placeholders[i].value);
		free((char *)placeholders[i].variable);
	}
	free(placeholders);
	free(setup.at);
	free(command.at);
	return (TrialRun){
		.settings = settings,
		.job = job,
		.remote = host->login.ssh != NULL,
		.objectives = {{.goal = &p->goals[0], .curve.rung = problem_rung(p, values)},
	                       {.goal = &p->goals[1], .trusted = true}},
	};
}

double run_time_left(const TrialRun *run)
{
	if (run->settings->timeout == 0 || run->interruption || run->job->status != JOB_LOST)
		return INFINITY;
	return run->job->started + run->settings->timeout - clock_seconds();
}

/* Rows after the one that stops a run are ignored, so its result does not depend on how soon it dies. */
bool run_follow(TrialRun *run, const Trial *finished, size_t count)
{
	const bool paired =
		problem_goals(run->settings->problem) > 1; /* a trial that is poor in one may lead in the other */

	for (Span output = buffer_span(&run->job->output);
	     !run->interruption && objective_read(&run->objectives[0], &output);)
		if (!run->settings->no_stop && !paired && stopping_is_due(&run->objectives[0].curve, finished, count))
			run->interruption = TRIAL_STOPPED;
	for (Span output = buffer_span(&run->job->output); paired && objective_read(&run->objectives[1], &output);)
		continue;
	run->job->output.count = 0;
	if (!run->job->ended && run_time_left(run) <= 0)
		run->interruption = TRIAL_TIMEOUT;
	if (run->interruption)
		job_release(run->job);
	return run->job->ended;
}

static bool has_word(const char *text, const char *word)
{
	for (const char *at = text; *word && (at = strstr(at, word)); at++)
		if ((at == text || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[strlen(word)]))
			return true;
	return false;
}

/* Whether a message names one of the trial's parameters or values, and so may not hold for others. */
static bool blames_a_value(const Problem *p, const double *values, const char *message)
{
	bool blames = false;
	int preamble = 0;

	sscanf(message, "bash: line %*d:%n", &preamble);
	message += preamble;
	for (size_t i = 0; i < p->dimensions; i++) {
		char *value = range_format(&p->ranges[i], values[i]);

		blames |= has_word(message, value) || has_word(message, p->ranges[i].name);
		free(value);
	}
	return blames;
}

static RunEnd judge_exit(const TrialRun *run, Trial *t)
{
	const int status = run->job->status;
	char *message = job_message(run->job);
	const bool misused = status == EXIT_USAGE || status == EXIT_CANNOT_RUN || status == EXIT_NOT_FOUND;
	const bool hopeless = misused && *message && !blames_a_value(run->settings->problem, t->values, message);
	/* A host that lacks the program would otherwise use up the budget faster than any other. */
	const bool lost = status == JOB_LOST || (run->remote && hopeless && status != EXIT_USAGE);

	if (lost) {
		t->error = string_printf("%s", *message ? message : "the connection closed");
	} else {
		t->status = TRIAL_FAILED;
		t->error = string_printf("exit status %d%s%s", status, *message ? ": " : "", message);
	}
	free(message);
	return lost ? RUN_LOST : hopeless ? RUN_HOPELESS : RUN_FINISHED;
}

/* "seconds" is the trial's own time, unless the command prints a column or key of that name. */
static Finding find_second(TrialRun *run, Trial *t, const char **reason)
{
	Objective *o = &run->objectives[1];
	const Finding finding = objective_end(o, &t->second_loss, reason);

	if (strcmp(o->goal->name, "seconds") != 0 || (finding == OBJECTIVE_FOUND && o->goal->source != SOURCE_PATTERN))
		return finding;
	t->second_loss = goal_signed(o->goal, round(1000 * t->seconds) / 1000);
	return OBJECTIVE_FOUND;
}

static RunEnd judge(TrialRun *run, Trial *t)
{
	if (run->interruption == TRIAL_TIMEOUT) {
		t->status = TRIAL_TIMEOUT;
		t->error = string_printf("still running after %g seconds", run->settings->timeout);
		return RUN_FINISHED;
	}
	if (!run->interruption && run->job->status != 0)
		return judge_exit(run, t);
	const char *reason;
	Finding finding = objective_end(&run->objectives[0], &t->loss, &reason);
	const bool seeks_second = finding == OBJECTIVE_FOUND && problem_goals(run->settings->problem) > 1;

	if (seeks_second)
		finding = find_second(run, t, &reason);
	if (finding == OBJECTIVE_FOUND) {
		t->status = run->interruption ? run->interruption : TRIAL_OK;
		t->curve = run->objectives[0].curve;
		run->objectives[0].curve = (Curve){0};
	} else {
		t->status = TRIAL_FAILED;
		t->error = string_printf("%s%s", seeks_second ? "second objective: " : "", reason);
	}
	return finding == OBJECTIVE_AMBIGUOUS ? RUN_HOPELESS : RUN_FINISHED;
}

RunEnd run_end(TrialRun *run, Trial *trial)
{
	free(trial->error);
	trial->error = NULL;
	trial->seconds = clock_seconds() - run->job->started;
	const RunEnd end = judge(run, trial);

	for (size_t i = 0; i < MAX_GOALS; i++)
		objective_free(&run->objectives[i]);
	job_free(run->job);
	run->job = NULL;
	return end;
}
