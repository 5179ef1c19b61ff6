/* edit_distance.h: the Levenshtein distance between runs of words, 64 cells of the table at a time (Myers, 1999). */
#pragma once
#include "metric/pair.h"

size_t edit_distance(Pair *p, WordIds ref, WordIds hyp); /* it overwrites p->flags */
