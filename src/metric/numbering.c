#include "metric/numbering.h"

enum { FIRST_SLOTS = 256, CACHED_SLOTS = 1 << 16, MAX_KEYS = 1 << 30 };

void numbering_grow(Numbering *n, size_t count)
{
	Numbering old = *n;

	if (count > MAX_KEYS)
		fail("more than %d distinct words or n-grams", MAX_KEYS);
	for (n->slot_count = FIRST_SLOTS; n->slot_count < 2 * count;)
		n->slot_count *= n->slot_count < CACHED_SLOTS ? 4 : 2;
	n->slots = memory_aligned(n->slot_count, sizeof *n->slots);
	for (size_t i = 0; i < old.slot_count; i++)
		if (old.slots[i].key)
			*numbering_probe(n, old.slots[i].key) = old.slots[i];
	numbering_free(&old);
}

void numbering_clear(Numbering *n)
{
	if (n->slot_count > MAX(16 * (size_t)n->count, (size_t)FIRST_SLOTS))
		numbering_free(n);
	else if (n->count)
		memset(n->slots, 0, n->slot_count * sizeof *n->slots);
	n->count = 0;
}

void numbering_free(Numbering *n)
{
	free(n->slots);
	*n = (Numbering){0};
}
