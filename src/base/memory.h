/* memory.h: allocation that cannot return failure, and growing arrays. Everything here is released with free(). */
#pragma once
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each argument is evaluated once. The counter gives nested uses names of their own. */
#define MIN(a, b) EXTREME(a, <, b, __COUNTER__)
#define MAX(a, b) EXTREME(a, >, b, __COUNTER__)
#define EXTREME(a, beats, b, n) EXTREME_NUMBERED(a, beats, b, n)
#define EXTREME_NUMBERED(a, beats, b, n)                                                                               \
	({                                                                                                             \
		const __typeof__((a) + (b)) first_##n = (a), second_##n = (b);                                         \
		first_##n beats second_##n ? first_##n : second_##n;                                                   \
	})

__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size); /* zeroed */
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);
/* Zeroed, aligned for vector code, and on huge pages if it is large: for tensors and tables read at random. */
__attribute__((returns_nonnull)) void *memory_aligned(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_unset(size_t count, size_t size); /* the same, but not zeroed */
/* Returns `block` with room for at least `count` items, at least doubling `*capacity`. */
__attribute__((returns_nonnull)) void *memory_grow(void *block, size_t *capacity, size_t count, size_t size);

#define NEW(Type, count) ((Type *)memory_new(count, sizeof(Type)))

/* A growing array; {0} is an empty one. The macros evaluate `array` and `total` more than once. */
#define ARRAY(Type)                                                                                                    \
	struct {                                                                                                       \
		Type *at; /* NOLINT(bugprone-macro-parentheses) */                                                     \
		size_t count, capacity;                                                                                \
	}
#define ARRAY_RESERVE(array, total)                                                                                    \
	((array).at && (size_t)(total) <= (array).capacity                                                             \
	         ? (void)0                                                                                             \
	         : (void)((array).at = memory_grow((array).at, &(array).capacity, total, sizeof *(array).at)))
#define ARRAY_PUSH(array, ...) (ARRAY_RESERVE(array, (array).count + 1), (array).at[(array).count++] = (__VA_ARGS__))
