#include "io/mpi.h"

#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/option.h"
#include "base/progress.h"
#include "io/shared_library.h"

#define OPEN_MPI "libmpi.so.40"
#define MPICH "libmpich.so.12"
#define POLLING_SECONDS 2e-4
#define SLEEP_SHARE 0.05 /* of the wait so far */
#define LONGEST_SLEEP 0.01

/* MPICH's handles are these integers, and Open MPI's are the addresses of objects. Linux's calling conventions pass
 * either in one register or stack slot, so one set of prototypes serves both, and neither's header is needed.
 */
enum { MPICH_COMM_WORLD = 0x44000000, MPICH_BYTE = 0x4c00010d, THREAD_FUNNELED = 1, LARGEST_MESSAGE = 1 << 22 };

typedef uintptr_t Handle;

typedef struct {
	uint64_t room[8]; /* more than either needs */
} Status;

static struct {
	int (*Init_thread)(int *argc, char ***argv, int required, int *provided);
	int (*Comm_rank)(Handle comm, int *rank);
	int (*Comm_size)(Handle comm, int *size);
	int (*Isend)(const void *data, int count, Handle type, int to, int tag, Handle comm, Handle *request);
	int (*Irecv)(void *data, int count, Handle type, int from, int tag, Handle comm, Handle *request);
	int (*Ibcast)(void *data, int count, Handle type, int root, Handle comm, Handle *request);
	int (*Iallgather)(const void *own, int count, Handle type, void *all, int each, Handle all_type, Handle comm,
	                  Handle *request);
	int (*Test)(Handle *request, int *done, Status *status);
	int (*Finalize)(void);
	Handle world, byte;
	int rank, size;
} mpi;

int mpi_launched_ranks(void)
{
	static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
	int ranks = 1;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (getenv(names[i]) && option_set(&(OptionValue)OPT_INT(&ranks, 1, INT_MAX), getenv(names[i])))
			break;
	return ranks;
}

/* Debian's Open MPI speaks PMIx to its launcher, and its MPICH speaks PMI. */
static void load_library(void)
{
	const bool is_open_mpi = getenv("OMPI_COMM_WORLD_SIZE") || (getenv("PMIX_RANK") && !getenv("PMI_SIZE"));
	const char *library = is_open_mpi ? OPEN_MPI : MPICH;

	if (!is_open_mpi && !getenv("PMI_SIZE"))
		fail_usage(
			"srun started %d tasks without MPI: give it --mpi=pmix or --mpi=pmi2, or give --workers 1 for "
			"separate runs",
			mpi_launched_ranks());
#define LOAD(name) (mpi.name = (__typeof__(mpi.name))shared_library_find(library, "MPI_" #name))
	LOAD(Init_thread);
	LOAD(Comm_rank);
	LOAD(Comm_size);
	LOAD(Isend);
	LOAD(Irecv);
	LOAD(Ibcast);
	LOAD(Iallgather);
	LOAD(Test);
	LOAD(Finalize);
	mpi.world = is_open_mpi ? (Handle)shared_library_find(library, "ompi_mpi_comm_world") : MPICH_COMM_WORLD;
	mpi.byte = is_open_mpi ? (Handle)shared_library_find(library, "ompi_mpi_byte") : MPICH_BYTE;
}

int mpi_start(void)
{
	int provided;

	prctl(PR_SET_PDEATHSIG, SIGKILL); /* a rank must not outlive a launcher that is killed */
	load_library();
	mpi.Init_thread(NULL, NULL, THREAD_FUNNELED, &provided);
	mpi.Comm_rank(mpi.world, &mpi.rank);
	mpi.Comm_size(mpi.world, &mpi.size);
	if (mpi.size != mpi_launched_ranks())
		fail("MPI connects %d of the %d ranks that were started: the launcher and the library do not match",
		     mpi.size, mpi_launched_ranks());
	return mpi.rank;
}

void mpi_end(void)
{
	mpi.Finalize();
}

static void complete(Handle *request)
{
	const double start = clock_seconds();
	Status status;

	for (int done = 0; mpi.Test(request, &done, &status), !done;) {
		const double waited = clock_seconds() - start;

		if (waited < POLLING_SECONDS)
			sched_yield();
		else
			usleep((useconds_t)(1e6 * MIN(waited * SLEEP_SHARE, LONGEST_SLEEP)));
	}
}

void mpi_all_gather(const void *own, void *all, size_t size)
{
	Handle request = 0;

	mpi.Iallgather(own, (int)size, mpi.byte, all, (int)size, mpi.byte, mpi.world, &request);
	complete(&request);
}

void mpi_broadcast(void *data, size_t size)
{
	for (size_t done = 0; done < size; done += LARGEST_MESSAGE) {
		Handle request = 0;

		mpi.Ibcast((char *)data + done, (int)MIN(size - done, LARGEST_MESSAGE), mpi.byte, 0, mpi.world,
		           &request);
		complete(&request);
	}
}

void mpi_pass_on(const void *out, size_t size, void *in, size_t limit)
{
	Handle receiving = 0, sending = 0;

	mpi.Irecv(in, (int)limit, mpi.byte, (mpi.rank + mpi.size - 1) % mpi.size, 0, mpi.world, &receiving);
	mpi.Isend(out, (int)size, mpi.byte, (mpi.rank + 1) % mpi.size, 0, mpi.world, &sending);
	complete(&receiving);
	complete(&sending);
}
