#include "data/target_stats.h"

#define SHORTER_TARGETS 0.05 /* the share of targets that gen's minimum length may rule out */
#define REPEATING_WORDS 0.02 /* the share of their words that its repeat rule may */

enum { SURVEYED_RECORDS = 20000, LONGEST_RULE = 8 };

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* The n-grams of a target that it has had before. */
static size_t repeats(Table *seen, const Id *target, uint32_t length, uint32_t n)
{
	table_clear(seen);
	for (uint32_t i = 0; i + n <= length; i++)
		table_add(seen, (Span){(const char *)(target + i), n * sizeof *target});
	return length < n ? 0 : length - n + 1 - table_size(seen);
}

GenerationConfig target_stats(Corpus *c)
{
	const size_t stride = c->train.count / SURVEYED_RECORDS + 1;
	size_t repeated[LONGEST_RULE + 1] = {0}, words = 0;
	ARRAY(int) lengths = {0};
	Table seen = {0};

	ARRAY_RESERVE(lengths, SURVEYED_RECORDS);
	for (size_t i = 0; i < c->train.count; i += stride) {
		const Entry e = c->train.at[i];
		const Id *target = corpus_ids(c, e) + e.source;

		ARRAY_PUSH(lengths, (int)e.target);
		words += e.target;
		for (uint32_t n = 1; n <= LONGEST_RULE; n++)
			repeated[n] += repeats(&seen, target, e.target, n);
	}
	qsort(lengths.at, lengths.count, sizeof *lengths.at, ascending);
	GenerationConfig generation = {.min_tokens = lengths.at[(size_t)((double)lengths.count * SHORTER_TARGETS)]};

	for (int n = LONGEST_RULE; n >= 1 && (double)repeated[n] <= REPEATING_WORDS * (double)words; n--)
		generation.no_repeat = n;
	free(lengths.at);
	table_free(&seen);
	return generation;
}
