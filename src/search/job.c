#include "search/job.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/progress.h"
#include "io/reader.h"
#include "search/shell.h"

enum { LIFELINE_FD = 9, ERRORS_KEPT = 4096, MESSAGE_LINES = 3, MESSAGE_BYTES = 600 };
#define FROM_LIFELINE "<&9"
#define STATUS_PREFIX "\036woa-status "
#define ENDING_SECONDS 15.0 /* after which a released job is no longer waited for */

/* Runs $woa_command, with the lifeline on stdin. The cleaner has a process group of its own (set -m), out of reach of
 * what parallel kills when a connection drops, and holds stdout, whose end so shows that it is done. Until it has
 * started nothing may be written, not even bash's notices of jobs: if we are dead, that would be a SIGPIPE.
 */
static const char supervisor[] = "export " JOB_FOLDER "\n" JOB_FOLDER "=$(mktemp -d --tmpdir woa.XXXXXXXXXX) || exit\n"
				 "exec 3>&2 2>/dev/null\n"
				 "setsid bash -o pipefail -c \"$woa_command\" </dev/null 2>&3 3>&- &\n"
				 "session=$!\n"
				 "set -m\n"
				 "{\n"
				 "  read -r\n"
				 "  if kill $session; pkill -s $session; then\n"
				 "    for ((end = SECONDS + 3; SECONDS < end; )); do\n"
				 "      pgrep -r D,R,S,T -s $session >&2 || break\n"
				 "      sleep 0.02\n"
				 "    done\n"
				 "    pkill -KILL -s $session\n"
				 "  fi\n"
				 "  rm -rf -- \"$" JOB_FOLDER "\"\n"
				 "} 3>&- &\n"
				 "set +m\n"
				 "wait $session\n"
				 "echo \"" STATUS_PREFIX "$?\" >&3\n";

static volatile sig_atomic_t caught, deferring;
static sigset_t usual_mask;
static ARRAY(Job *) jobs;

static void close_end(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

void job_release(Job *job)
{
	if (job->lifeline >= 0)
		job->released = clock_seconds();
	close_end(&job->lifeline);
}

static void read_into(Buffer *b, int *fd)
{
	enum { CHUNK = 1 << 16 };

	ARRAY_RESERVE(*b, b->count + CHUNK);
	const ssize_t size = read(*fd, b->at + b->count, CHUNK);

	if (size > 0)
		b->count += (size_t)size;
	else
		close_end(fd);
}

static void read_errors(Job *job)
{
	Buffer *b = &job->errors;

	read_into(b, &job->err);
	const char *text = buffer_string(b), *prefix = memmem(text, b->count, STATUS_PREFIX, strlen(STATUS_PREFIX));

	if (prefix && strchr(prefix, '\n')) {
		job->status = (int)strtol(prefix + strlen(STATUS_PREFIX), NULL, 10);
		b->count = (size_t)(prefix - text);
		close_end(&job->err);
	}
	if (b->count > ERRORS_KEPT) {
		memmove(b->at, b->at + b->count - ERRORS_KEPT, ERRORS_KEPT);
		b->count = ERRORS_KEPT;
	}
	if (job->err < 0)
		job_release(job);
}

static double deadline(const Job *job)
{
	return job->ended || job->lifeline >= 0 ? INFINITY : job->released + ENDING_SECONDS;
}

static void end_if_done(Job *job)
{
	if (job->ended || ((job->out >= 0 || job->err >= 0) && clock_seconds() < deadline(job)))
		return;
	close_end(&job->out);
	close_end(&job->err);
	kill(job->pid, SIGHUP); /* parallel has exited, unless its connection hangs */
	kill(job->pid, SIGTERM);
	waitpid(job->pid, NULL, 0);
	job->ended = true;
}

static void poll_jobs(double seconds)
{
	struct pollfd *fds = NEW(struct pollfd, 2 * jobs.count);

	for (size_t i = 0; i < jobs.count; i++) {
		fds[2 * i] = (struct pollfd){jobs.at[i]->out, POLLIN, 0};
		fds[2 * i + 1] = (struct pollfd){jobs.at[i]->err, POLLIN, 0};
		seconds = fmin(seconds, deadline(jobs.at[i]) - clock_seconds());
	}
	seconds = fmin(fmax(seconds, 0), 3600);
	const struct timespec timeout = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};

	ppoll(fds, 2 * jobs.count, &timeout, &usual_mask);
	for (size_t i = 0; i < jobs.count; i++) {
		if (fds[2 * i].revents)
			read_into(&jobs.at[i]->output, &jobs.at[i]->out);
		if (fds[2 * i + 1].revents)
			read_errors(jobs.at[i]);
		end_if_done(jobs.at[i]);
	}
	free(fds);
}

static void await_end(Job *job)
{
	for (job_release(job); !job->ended; job->output.count = 0)
		poll_jobs(INFINITY);
}

static void end_all(void)
{
	for (size_t i = 0; i < jobs.count; i++)
		job_release(jobs.at[i]);
	for (size_t i = 0; i < jobs.count; i++)
		await_end(jobs.at[i]);
}

bool jobs_defer_signal(int number)
{
	caught = number;
	return deferring;
}

void jobs_wait(double seconds)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL); /* until ppoll waits, so that no signal is missed after the test */
	if (!caught)
		poll_jobs(seconds);
	sigprocmask(SIG_SETMASK, &usual_mask, NULL);
	if (!caught)
		return;
	end_all();
	deferring = false;
	raise(caught);
}

static void prepare_once(void)
{
	if (deferring)
		return;
	deferring = true;
	sigprocmask(SIG_SETMASK, NULL, &usual_mask);
	setenv("PARALLEL_SHELL", "bash", 1);
	fail_undo(end_all);
}

/* In a session of its own, so that the terminal's signals come to us alone. */
static void spawn(Job *job, const char *const *argv)
{
	int lifeline[2], out[2], err[2];
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	if (pipe2(lifeline, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || pipe2(err, O_CLOEXEC))
		fail_errno("pipe");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);
	posix_spawn_file_actions_adddup2(&actions, lifeline[0], LIFELINE_FD);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
	errno = posix_spawnp(&job->pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
	if (errno)
		fail_errno("cannot run GNU parallel");
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	close(lifeline[0]);
	close(out[1]);
	close(err[1]);
	job->lifeline = lifeline[1];
	job->out = out[0];
	job->err = err[0];
}

Job *job_start(const Login *login, const char *setup, const char *command)
{
	Job *job = NEW(Job, 1);
	Buffer script = {0};

	prepare_once();
	buffer_printf(&script, "%s\nwoa_command=", setup);
	shell_word(&script, command);
	buffer_printf(&script, "\n%s", supervisor);
	/* The script is an argument, which parallel quotes and does not expand. It gives a job no stdin, so the
	 * lifeline is attached to the first program that it starts: ssh or bash.
	 */
	char *host =
		login->ssh ? string_printf("1/%s " FROM_LIFELINE " %s", login->ssh, login->name) : string_printf("1/:");
	const char *run = login->ssh ? "bash -c {}" : "bash -c {} " FROM_LIFELINE " 9<&-";

	job->status = JOB_LOST;
	job->started = clock_seconds();
	spawn(job, (const char *[]){"parallel", "--plain", "--ungroup", "--null", "--jobs=1", "--sshlogin", host, run,
	                            ":::", buffer_string(&script), NULL});
	ARRAY_PUSH(jobs, job);
	free(host);
	free(script.at);
	return job;
}

char *job_message(const Job *job)
{
	Span rest = buffer_span(&job->errors);
	Buffer message = {0};

	while (rest.size && (unsigned char)rest.data[rest.size - 1] <= ' ')
		rest.size--;
	size_t start = rest.size;

	for (int lines = 0; start > 0 && rest.size - start < MESSAGE_BYTES; start--)
		if (rest.data[start - 1] == '\n' && ++lines == MESSAGE_LINES)
			break;
	for (rest = span_skip(rest, start); rest.size;) {
		const size_t valid = utf8_valid_prefix(rest);

		buffer_add(&message, (Span){rest.data, valid});
		rest = span_skip(rest, MIN(valid + 1, rest.size));
	}
	for (size_t i = 0; i < message.count; i++)
		if ((unsigned char)message.at[i] < ' ')
			message.at[i] = ' ';
	return buffer_string(&message);
}

void job_free(Job *job)
{
	size_t i = 0;

	await_end(job);
	while (jobs.at[i] != job)
		i++;
	jobs.at[i] = jobs.at[--jobs.count];
	free(job->output.at);
	free(job->errors.at);
	free(job);
}
