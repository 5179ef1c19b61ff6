#include "metric/grams.h"

enum { BATCH = 64 };

/* A corpus's n-grams outgrow the cache, so the slots of a batch are fetched together. */
void grams_extend(Id *grams, WordIds words, int order, Numbering *numbers)
{
	const size_t count = grams_count(words, order);

	for (size_t start = 0; start < count; start += BATCH) {
		const size_t size = MIN(count - start, (size_t)BATCH);
		uint64_t keys[BATCH];

		numbering_reserve(numbers, size);
		for (size_t i = 0; i < size; i++) {
			const uint64_t prefix = order > 1 ? grams[start + i] : 0;

			keys[i] = (prefix + 1) << 32 | words.at[start + i + (size_t)order - 1];
			__builtin_prefetch(numbering_home(numbers, keys[i]));
		}
		for (size_t i = 0; i < size; i++)
			grams[start + i] = numbering_add(numbers, keys[i]);
	}
}
