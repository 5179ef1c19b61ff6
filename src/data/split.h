/* split.h: the train/validation split, which keeps near-copies (see near_copies.h) on one side. */
#pragma once
#include "data/corpus.h"

/* Moves about this share of the training records to the held-out ones, in runs of neighbours that depend on the text
 * alone. A small or repetitive text may have none held out.
 */
void split_corpus(Corpus *c, Task task, double share);
/* The share of the held-out tokens that are in near-copies of training records, from a sample if they are many. */
double split_overlap(Corpus *c, Task task);
