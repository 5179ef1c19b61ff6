#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "base/fail.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static size_t total_bytes(size_t count, size_t size)
{
	if (size && count > PTRDIFF_MAX / size)
		fail("out of memory");
	return MAX(count * size, 1);
}

static void *checked(void *block)
{
	if (!block)
		fail("out of memory");
	return block;
}

void *memory_new(size_t count, size_t size)
{
	return checked(calloc(total_bytes(count, size), 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
	return checked(realloc(block, total_bytes(count, size)));
}

void *memory_unset(size_t count, size_t size)
{
	const size_t bytes = total_bytes(count, size), unit = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
	void *block = checked(aligned_alloc(unit, (bytes + unit - 1) / unit * unit));

	if (unit == HUGE_PAGE)
		madvise(block, bytes, MADV_HUGEPAGE); /* a hint: small pages serve if it is refused */
	return block;
}

void *memory_aligned(size_t count, size_t size)
{
	return memset(memory_unset(count, size), 0, total_bytes(count, size));
}

void *memory_grow(void *block, size_t *capacity, size_t count, size_t size)
{
	*capacity = MAX(MAX(count, 16), *capacity * 2);
	return memory_resize(block, *capacity, size);
}
