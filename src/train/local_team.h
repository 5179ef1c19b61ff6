/* local_team.h: workers as forked processes that share memory. They open no socket and leave no file.
 *
 * A worker dies with its leader, and the leader fails as soon as it waits for one that has died.
 */
#pragma once
#include "train/optimiser.h"
#include "train/team.h"

/* Returns in each of `size` processes, of which the caller is rank 0. With more than one, the weights, their gradients,
 * the optimiser's state and `*used`, the marks of the gradients' segments, have moved to shared memory.
 */
Team *local_team_start(int size, Weights *w, Optimiser *o, uint8_t **used);
void local_team_end(Team *base); /* the leader ends the others, and moves that memory back */
