#include "kernel/worker_process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "kernel/threads.h"

pid_t worker_process_start(void)
{
	const pid_t parent = getpid();

	fflush(NULL);
	threads_end();
	const pid_t pid = fork();

	if (pid < 0)
		fail_errno("starting a worker");
	if (pid)
		return pid;
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
		_exit(EXIT_FAILURE);
	close(STDOUT_FILENO);
	return 0;
}

const char *worker_process_fate(pid_t pid)
{
	int status = 0;

	if (waitpid(pid, &status, WNOHANG) == 0)
		return NULL;
	return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it failed";
}

void worker_process_end(pid_t pid)
{
	if (kill(pid, SIGKILL) == 0)
		waitpid(pid, NULL, 0);
}
