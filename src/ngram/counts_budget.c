/* Merging and pruning, with which a text of any length is counted in a fixed space. */
#include "ngram/counts.h"

enum { COMMON = 1 << 16 }; /* pruning takes counts from here up as equal */

/* The last n-grams to be kept: `quota` of the `ties` that have this count and order. */
typedef struct {
	uint32_t count;
	int order;
	size_t quota, ties;
} Cutoff;

/* Points the links of `grams` at where the level below has moved to. */
static void relink(Grams grams, const uint32_t *moved)
{
	for (Gram *g = grams.at; g < grams.at + grams.count; g++) {
		g->prefix = moved[g->prefix];
		g->suffix = moved[g->suffix];
	}
}

static uint64_t key_at(Grams grams, size_t i)
{
	return i < grams.count ? (uint64_t)grams.at[i].prefix << 32 | grams.at[i].word : UINT64_MAX;
}

static Grams merge_level(Grams a, Grams b, uint32_t *a_moved, uint32_t *b_moved)
{
	Grams sum = {memory_resize(NULL, a.count + b.count, sizeof(Gram)), 0};

	for (size_t i = 0, j = 0; i < a.count || j < b.count; sum.count++) {
		const uint64_t a_key = key_at(a, i), b_key = key_at(b, j);

		sum.at[sum.count] = a_key <= b_key ? a.at[i] : b.at[j];
		if (a_key == b_key)
			sum.at[sum.count].count += b.at[j].count;
		if (a_key <= b_key)
			a_moved[i++] = (uint32_t)sum.count;
		if (b_key <= a_key)
			b_moved[j++] = (uint32_t)sum.count;
	}
	return sum;
}

void counts_merge(Counts *c, Counts *more)
{
	for (int n = 1; n <= c->order; n++) {
		uint32_t *moved = NEW(uint32_t, c->level[n].count), *more_moved = NEW(uint32_t, more->level[n].count);
		const Grams sum = merge_level(c->level[n], more->level[n], moved, more_moved);

		if (n < c->order) {
			relink(c->level[n + 1], moved);
			relink(more->level[n + 1], more_moved);
		}
		free(moved);
		free(more_moved);
		free(c->level[n].at);
		free(more->level[n].at);
		c->level[n] = sum;
	}
	*more = (Counts){0};
}

/* `quota` must be less than the number of n-grams longer than a word. */
static Cutoff find_cutoff(const Counts *c, size_t quota)
{
	uint32_t(*histogram)[COMMON + 1] = memory_new((size_t)c->order + 1, sizeof *histogram);
	Cutoff cutoff = {.count = COMMON, .order = 2, .quota = quota};

	for (int n = 2; n <= c->order; n++)
		for (size_t i = 0; i < c->level[n].count; i++)
			histogram[n][MIN(c->level[n].at[i].count, COMMON)]++;
	while ((cutoff.ties = histogram[cutoff.order][cutoff.count]) <= cutoff.quota) {
		cutoff.quota -= cutoff.ties;
		if (++cutoff.order > c->order) {
			cutoff.order = 2;
			cutoff.count--;
		}
	}
	free(histogram);
	return cutoff;
}

/* Of the ties, an evenly spread selection stays. */
static void prune_level(Grams *grams, int order, Cutoff cutoff, uint32_t *moved)
{
	size_t kept = 0, credit = 0;

	for (size_t i = 0; i < grams->count; i++) {
		const uint32_t count = MIN(grams->at[i].count, COMMON);
		bool keep = count > cutoff.count || (count == cutoff.count && order < cutoff.order);

		if (count == cutoff.count && order == cutoff.order && (credit += cutoff.quota) >= cutoff.ties) {
			credit -= cutoff.ties;
			keep = true;
		}
		moved[i] = (uint32_t)kept;
		grams->at[kept] = grams->at[i];
		kept += keep;
	}
	*grams = (Grams){.at = memory_resize(grams->at, kept, sizeof(Gram)), .count = kept};
}

/* An n-gram's prefix and suffix are shorter than it and at least as common, so they stay if it does. */
void counts_prune(Counts *c, size_t budget)
{
	const size_t words = c->level[1].count;

	if (counts_size(c) <= MAX(budget, words))
		return;
	const Cutoff cutoff = find_cutoff(c, MAX(budget, words) - words);
	uint32_t *moved_below = NULL;

	for (int n = 2; n <= c->order; n++) {
		uint32_t *moved = NEW(uint32_t, c->level[n].count);

		prune_level(&c->level[n], n, cutoff, moved);
		if (moved_below)
			relink(c->level[n], moved_below);
		free(moved_below);
		moved_below = moved;
	}
	free(moved_below);
}
