#include "base/table.h"

#include "base/hash.h"

enum { FIRST_SLOTS = 256, MAX_KEYS = 1 << 30 };

/* The slot that holds `key`, or the free one where it belongs. Linear probing, at most half full. */
static TableSlot *probe(const Table *t, Span key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		TableSlot *slot = &t->slots[i & (t->slot_count - 1)];

		if (!slot->number || (slot->hash == hash && span_equal(table_key(t, slot->number - 1), key)))
			return slot;
	}
}

static void grow(Table *t)
{
	const size_t count = MAX(t->slot_count * 2, (size_t)FIRST_SLOTS);

	if (table_size(t) >= MAX_KEYS)
		fail("more than %d distinct items", MAX_KEYS);
	TableSlot *slots = NEW(TableSlot, count);

	for (size_t old = 0; old < t->slot_count; old++) {
		if (!t->slots[old].number)
			continue;
		size_t i = t->slots[old].hash;

		while (slots[i & (count - 1)].number)
			i++;
		slots[i & (count - 1)] = t->slots[old];
	}
	free(t->slots);
	t->slots = slots;
	t->slot_count = count;
}

uint32_t table_add(Table *t, Span key)
{
	const uint32_t hash = (uint32_t)hash_span(key);

	if (2 * t->ends.count >= t->slot_count)
		grow(t);
	TableSlot *slot = probe(t, key, hash);

	if (!slot->number) {
		buffer_add(&t->keys, key);
		ARRAY_PUSH(t->ends, t->keys.count);
		*slot = (TableSlot){.hash = hash, .number = table_size(t)};
	}
	return slot->number - 1;
}

uint32_t table_find(const Table *t, Span key)
{
	return t->slot_count ? probe(t, key, (uint32_t)hash_span(key))->number - 1 : TABLE_ABSENT;
}

void table_clear(Table *t)
{
	if (t->slot_count > MAX(8 * t->ends.count, (size_t)FIRST_SLOTS)) {
		free(t->slots);
		t->slots = NULL;
		t->slot_count = 0;
	} else if (t->slots) {
		memset(t->slots, 0, t->slot_count * sizeof *t->slots);
	}
	t->keys.count = t->ends.count = 0;
}

void table_free(Table *t)
{
	free(t->slots);
	free(t->keys.at);
	free(t->ends.at);
	*t = (Table){0};
}
