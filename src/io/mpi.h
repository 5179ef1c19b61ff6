/* mpi.h: the few calls of MPI that training needs, on all the ranks, from a library that is loaded on use.
 *
 * The launcher's environment says whether that is Open MPI or MPICH. MPI ends the whole job if a call fails. A rank
 * that waits sleeps, where MPI's blocking calls would spin.
 */
#pragma once
#include <stddef.h>

int mpi_launched_ranks(void); /* that mpirun or srun started with this process, or 1; it loads nothing */
int mpi_start(void);          /* gives this rank. It exits unless MPI connects all that were launched. */
void mpi_end(void);

void mpi_all_gather(const void *own, void *all, size_t size); /* `size` bytes from each */
void mpi_broadcast(void *data, size_t size);                  /* from rank 0 */
/* Sends to the next rank of a ring, and receives up to `limit` bytes from the one before. */
void mpi_pass_on(const void *out, size_t size, void *in, size_t limit);
