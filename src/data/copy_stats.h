/* copy_stats.h: whether a model of whole words could write the targets, by its vocabulary and by copying. */
#pragma once
#include "data/corpus.h"

/* True if many of the targets' words are too rare to learn, and few of those are in their source, as in translation.
 * Such words stand for the new ones of held-out text. Pieces can write them, and read the source's.
 */
bool copying_falls_short(Corpus *c);
