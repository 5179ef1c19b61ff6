#include "kernel/threads.h"

#include <math.h>
#include <omp.h>
#include <sys/resource.h>
#include <time.h>

#include "base/memory.h"
#include "base/progress.h"
#include "kernel/cpu_load.h"
#include "kernel/cpu_quota.h"
#include "kernel/mat.h"

/* The time between two looks at the load. Linux counts it in hundredths of a second. */
#define SHORTEST_WATCH 0.05
#define LONGEST_WATCH 0.25

enum { USUAL_THREADS = 16 };

typedef struct {
	double clock, busy, own; /* seconds: of the wall, of all work on our cores, and of ours */
} LoadSample;

static int most = 1, free_cores = MAX_THREADS;
static bool are_given = true;
static LoadSample last;
static double watch = SHORTEST_WATCH;

/* Part of a core gets no thread of its own: a team waits for whichever of its threads is throttled. */
int threads_cores(void)
{
	return (int)MAX(1, MIN(MIN(omp_get_num_procs(), MAX_THREADS), floor(cpu_quota(""))));
}

/* Work that is nicer than ours gives way to it. */
static LoadSample sample_load(void)
{
	cpu_set_t cores;

	if (sched_getaffinity(0, sizeof cores, &cores) != 0)
		CPU_ZERO(&cores);
	return (LoadSample){.clock = clock_seconds(),
	                    .busy = cpu_busy_seconds("/proc/stat", &cores, getpriority(PRIO_PROCESS, 0) > 0),
	                    .own = (double)clock() / CLOCKS_PER_SEC};
}

void threads_start(int count)
{
	are_given = count || getenv("OMP_NUM_THREADS");
	threads_set(count       ? count
	            : are_given ? MIN(omp_get_max_threads(), MAX_THREADS)
	                        : MIN(threads_cores(), USUAL_THREADS));
	if (!are_given)
		last = sample_load();
}

int threads_set(int count)
{
	const int before = most;

	most = count;
	omp_set_num_threads(MIN(most, free_cores));
	return before;
}

int kernel_threads(void)
{
	return most;
}

bool threads_are_given(void)
{
	return are_given;
}

void threads_adapt(void)
{
	if (are_given || most == 1 || omp_in_parallel() || clock_seconds() - last.clock < watch)
		return;
	const LoadSample now = sample_load();
	const double taken = (now.busy - last.busy - (now.own - last.own)) / (now.clock - last.clock);

	if (now.own >= last.own) /* a fork sets it back */
		free_cores = (int)MAX(1, round(omp_get_num_procs() - taken));
	last = now;
	watch = MIN(2 * watch, LONGEST_WATCH);
	threads_set(most);
}

/* The threads that start later inherit the treatment of subnormals. */
void threads_end(void)
{
	omp_pause_resource_all(omp_pause_soft);
}
