#include "layer/cache.h"

#include <stdint.h>

#include "kernel/rows.h"

struct CacheBlock {
	CacheBlock *previous;
	int references;
	int total; /* of its rows and all that came before them */
	Mat rows;
	float values[];
};

static void release(CacheBlock *block)
{
	while (block && --block->references == 0) {
		CacheBlock *previous = block->previous;

		free(block);
		block = previous;
	}
}

static CacheBlock **latest(Cache *c, CacheSlot slot)
{
	while (c->count <= (size_t)slot)
		ARRAY_PUSH(*c, NULL);
	return &c->at[slot];
}

/* The new block has room for `spare` more floats than its rows need. */
static CacheBlock *add_block(Cache *c, CacheSlot slot, Mat shape, size_t spare)
{
	CacheBlock *previous = *latest(c, slot);
	CacheBlock *block = memory_resize(NULL, 1, sizeof *block + (mat_size(shape) + spare) * sizeof(float));

	*block = (CacheBlock){
		.previous = previous, .references = 1, .total = shape.rows + (previous ? previous->total : 0)};
	block->rows = mat_of(block->values, shape.rows, shape.cols);
	return c->at[slot] = block;
}

void cache_append(Cache *c, CacheSlot slot, Mat rows)
{
	mat_copy(add_block(c, slot, rows, 0)->rows, rows);
}

float *cache_reserve(Cache *c, CacheSlot slot, size_t floats)
{
	enum { CACHE_LINE = 64 };
	CacheBlock *block = add_block(c, slot, mat_of(NULL, 1, 0), floats + CACHE_LINE / sizeof(float));

	return block->rows.data += -(uintptr_t)block->values % CACHE_LINE / sizeof(float);
}

void cache_replace(Cache *c, CacheSlot slot, Mat rows)
{
	release(*latest(c, slot));
	c->at[slot] = NULL;
	cache_append(c, slot, rows);
}

RowView cache_view(Cache *c, CacheSlot slot, int most, Arena *arena)
{
	CacheBlock *block = *latest(c, slot);

	if (!block)
		return (RowView){0};
	const int count = MIN(most, block->total), cols = block->rows.cols;
	float **table = count > block->rows.rows ? ARENA_NEW(arena, float *, count) : NULL;
	const Mat rows = table ? mat_of(NULL, count, cols) : mat_rows(block->rows, block->rows.rows - count, count);
	bool shared = block->references > 1;

	for (int i = count - 1, row = block->rows.rows - 1; table && i >= 0; i--, row--) {
		if (row < 0) {
			block = block->previous;
			row = block->rows.rows - 1;
			shared |= block->references > 1;
		}
		table[i] = mat_row(block->rows, row);
	}
	if (!shared) { /* so no fork can still want the rows before these */
		release(block->previous);
		block->previous = NULL;
	}
	return (RowView){.mat = rows, .table = table};
}

void cache_rewind(Cache *c, int blocks)
{
	for (size_t i = 0; i < c->count; i++) {
		CacheBlock *earlier = c->at[i];

		for (int left = blocks; earlier && left; left--)
			earlier = earlier->previous;
		if (earlier) {
			earlier->references++;
			release(c->at[i]);
			c->at[i] = earlier;
		}
	}
}

Cache cache_fork(const Cache *c)
{
	Cache fork = {0};

	for (size_t i = 0; i < c->count; i++) {
		ARRAY_PUSH(fork, c->at[i]);
		if (c->at[i])
			c->at[i]->references++;
	}
	return fork;
}

void cache_free(Cache *c)
{
	for (size_t i = 0; i < c->count; i++)
		release(c->at[i]);
	free(c->at);
	*c = (Cache){0};
}
