/* job.h: a command run by GNU parallel, here or over ssh, which cannot outlive this process.
 *
 * Each job holds the reading end of a pipe, its lifeline. When the other end closes, by job_release or by our death,
 * the job ends every process in its session and removes its scratch folder. Each has a `parallel` of its own, since
 * one `parallel` can neither stop a chosen job nor be relied on to hand over output before it has more input.
 */
#pragma once
#include <sys/types.h>

#include "base/buffer.h"

#define JOB_FOLDER "WOA_DIR" /* the variable that names the scratch folder */
#define JOB_LOST (-1)        /* the status of a command that could not be started or followed to its end */

typedef struct {
	char *ssh;  /* the command with its options; NULL for this machine */
	char *name; /* [user@]host */
} Login;

typedef struct {
	Buffer output; /* from stdout; the caller empties it */
	Buffer errors; /* the end of stderr */
	bool ended;    /* nothing of it is left, and `status` is final */
	int status;
	double started;
	/* Private. */
	double released;
	pid_t pid;
	int lifeline, out, err;
} Job;

/* `setup` is run first, by the same bash; if it exits, the job is lost. */
Job *job_start(const Login *login, const char *setup, const char *command);
void job_release(Job *job);        /* has it end soon */
char *job_message(const Job *job); /* its last lines on stderr, as one short line of UTF-8; the caller frees it */
void job_free(Job *job);           /* releases it and waits for its end */

void jobs_wait(double seconds); /* until something happens to any job, or for this long */
/* A handler of a fatal signal calls this. If it is true, jobs_wait will end all jobs and raise the signal again.
 */
bool jobs_defer_signal(int number);
