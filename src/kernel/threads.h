/* threads.h: how many threads the kernels use. No result depends on that. */
#pragma once
#include <stdbool.h>

void threads_start(int count); /* as kernel_start says */
int threads_set(int count);    /* changes kernel_threads, and gives the number before */
bool threads_are_given(void);  /* by an option or OMP_NUM_THREADS */
int threads_cores(void);       /* that the process may use, within a container's quota */
/* Call it between passes. Unless the threads were given, it uses no more than the cores that other processes leave
 * free: a thread with no core of its own keeps all the others spinning at each barrier.
 */
void threads_adapt(void);
void threads_end(void); /* as a fork needs; they start again with the next kernel */
