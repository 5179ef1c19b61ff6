/* lcs.h: longest common subsequences, 64 cells of the table at a time (Crochemore et al., 2001; Hyyrö, 2004). */
#pragma once
#include "metric/pair.h"

/* The most that the product of two texts' lengths may be, for a second or so of work: when only the length is wanted,
 * and when the table is kept for tracing back.
 */
#define LCS_MAX_CELLS 1e11
#define LCS_MAX_TRACED_CELLS 1e9

size_t lcs_length(Pair *p, WordIds ref, WordIds hyp);
/* Sets hits[i] for each word i of `ref` in the subsequence that rouge-score traces back. It overwrites p->flags. */
void lcs_trace(Pair *p, WordIds ref, WordIds hyp, bool *hits);
