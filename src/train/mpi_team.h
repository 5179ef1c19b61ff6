/* mpi_team.h: workers as the ranks that mpirun or srun started. Each reads the text and builds the model for itself. */
#pragma once
#include "train/optimiser.h"
#include "train/team.h"

Team *mpi_team_join(void); /* call it only if mpi_launched_ranks is above 1 */
/* Fails unless every rank has this release, these settings and starting weights, and text with this fingerprint. */
void mpi_team_agree(const Team *t, const Model *m, uint64_t fingerprint);
/* Gives every rank what the leader may have taken from a checkpoint, so that they need no file system in common. */
void mpi_team_copy_leader(Model *m, const Optimiser *o);
void mpi_team_leave(Team *base);
