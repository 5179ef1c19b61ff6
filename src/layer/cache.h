/* cache.h: what a sequence keeps between the steps of decoding: keys and values, recurrent states, an encoder's output.
 *
 * Each slot is a chain of reference-counted blocks of rows, which never change once they are written. So a fork copies
 * no rows: it shares the encoder's output and the common past. {0} is the cache of a sequence that has not started.
 */
#pragma once
#include "base/arena.h"
#include "kernel/attention.h"

typedef int CacheSlot; /* a layer declares one with network_slot */
typedef struct CacheBlock CacheBlock;
typedef ARRAY(CacheBlock *) Cache; /* the latest block of each slot */

void cache_append(Cache *c, CacheSlot slot, Mat rows);  /* copies them */
void cache_replace(Cache *c, CacheSlot slot, Mat rows); /* the same, in place of the earlier ones */
/* Adds room, which starts on a cache line, for the caller to fill. A view shows it as a row with no columns. */
float *cache_reserve(Cache *c, CacheSlot slot, size_t floats);
/* The slot's last `most` rows, or all if it has fewer, valid until the slot changes. Earlier ones may be freed. */
RowView cache_view(Cache *c, CacheSlot slot, int most, Arena *arena);
void cache_rewind(Cache *c, int blocks); /* drops that many of the latest, from each slot that has more */
Cache cache_fork(const Cache *c);
void cache_free(Cache *c); /* leaves it {0} */
