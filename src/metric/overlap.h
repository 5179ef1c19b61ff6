/* overlap.h: how many n-grams a hypothesis shares with references. BLEU, chrF and ROUGE-N all rest on this. */
#pragma once
#include "metric/grams.h"
#include "metric/pair.h"

/* For orders 1 to `orders`, against `count` of the pair's references from `refs` on. An n-gram counts no more often
 * than it occurs in the reference that has most of it.
 */
Overlap overlap_count(Pair *p, const WordText *refs, size_t count, int orders);
