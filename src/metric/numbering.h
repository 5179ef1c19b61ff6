/* numbering.h: a hash table that numbers 64-bit keys 0, 1, 2... in order of first appearance. {0} is an empty one.
 *
 * It is base/table.h for keys that fit a register, which makes it several times as fast. No key may be 0.
 */
#pragma once
#include "base/hash.h"
#include "token/vocab.h"

typedef struct __attribute__((packed)) {
	uint64_t key; /* 0 in a free slot */
	Id number;
} NumberingSlot;

typedef struct {
	NumberingSlot *slots;
	size_t slot_count; /* a power of two, at least twice `count` */
	Id count;
} Numbering;

void numbering_grow(Numbering *n, size_t count);
void numbering_clear(Numbering *n); /* in time proportional to what it held */
void numbering_free(Numbering *n);

/* Reserves slots for `more` new keys. */
static inline void numbering_reserve(Numbering *n, size_t more)
{
	if (2 * (n->count + more) > n->slot_count)
		numbering_grow(n, n->count + more);
}

/* Where the search for `key` starts. */
static inline NumberingSlot *numbering_home(const Numbering *n, uint64_t key)
{
	return n->slots + ((key ^ key >> 29) * HASH_GOLDEN >> __builtin_clzll(n->slot_count - 1));
}

/* The slot that holds `key`, or the free one where it belongs. */
static inline NumberingSlot *numbering_probe(const Numbering *n, uint64_t key)
{
	NumberingSlot *slot = numbering_home(n, key);

	while (MIN(slot->key ^ key, slot->key)) /* one branch, which is seldom taken whether the key is there or not */
		if (++slot == n->slots + n->slot_count)
			slot = n->slots;
	return slot;
}

/* The key's number, new or old. A slot must be reserved. */
static inline Id numbering_add(Numbering *n, uint64_t key)
{
	NumberingSlot *slot = numbering_probe(n, key);

	if (!slot->key)
		*slot = (NumberingSlot){key, n->count++};
	return slot->number;
}
