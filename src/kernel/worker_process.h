/* worker_process.h: forked processes that run kernels for their parent, and never outlive it. */
#pragma once
#include <sys/types.h>

/* As fork, but a failure exits. The child has no stdout, which a failure of its own would otherwise mark. */
pid_t worker_process_start(void);
/* NULL while it runs. Otherwise it has been waited for, and this names the signal that ended it, if one did. */
const char *worker_process_fate(pid_t pid);
void worker_process_end(pid_t pid); /* kills it and waits */
