/* With a(g) the adjusted count of n-gram g, and h' the context h without its first word,
 *
 *	P(w | h) = (a(hw) - D(a(hw))) / total(h) + weight(h) P(w | h')
 *	weight(h) = (sum_w D(a(hw)) + pruned(h)) / total(h),  total(h) = sum_w a(hw) + pruned(h)
 *
 * where pruned(h) counts the times that h was followed by a word whose n-gram is no longer there. Single words are
 * interpolated with the uniform distribution.
 */
#include "ngram/kneser_ney.h"

#include <assert.h>
#include <malloc.h>

#include "ngram/trie.h"

enum { AHEAD = 24, SMALLEST_CHUNK = 1 << 14, SLACK = 2 /* times the budget is kept while text still comes */ };

/* times[k] is the number of n-grams with an adjusted count of k. */
typedef struct {
	size_t times[5];
} Spectrum;

/* of[k] is taken from an adjusted count of k, and of[3] from any above. */
typedef struct {
	double of[4];
} Discounts;

struct KneserNey {
	int order;
	size_t budget, tokens;
	Id vocab_size; /* so far */
	IdList text;   /* not yet counted */
	Counts counts;
	bool pruned;
	Spectrum spectrum[NGRAM_MAX_ORDER + 1]; /* taken before the first pruning, which removes the rare n-grams */
};

/* The number of different words seen before each n-gram. An occurrence that no longer n-gram accounts for (at the
 * highest order, at a sentence's start, or after pruning) counts as one more such word. The caller frees it.
 */
static uint32_t *adjusted_counts(const Counts *c, int n)
{
	const Grams grams = c->level[n], longer = n < c->order ? c->level[n + 1] : (Grams){0};
	uint32_t *adjusted = memory_aligned(grams.count + 1, sizeof *adjusted);

	for (size_t i = 0; i < grams.count; i++)
		adjusted[i] = grams.at[i].count;
	for (size_t i = 0; i < longer.count; i++)
		if (longer.at[i].count > 1)
			adjusted[longer.at[i].suffix] -= longer.at[i].count - 1;
	if (n == 1)
		adjusted[ID_BOS] = 0; /* it is never predicted */
	return adjusted;
}

static Spectrum spectrum_of(const uint32_t *adjusted, size_t count)
{
	Spectrum s = {0};

	for (size_t i = 0; i < count; i++)
		for (uint32_t k = 1; k < COUNT_OF(s.times); k++)
			s.times[k] += adjusted[i] == k;
	return s;
}

/* D(k) = k - (k + 1) Y times[k + 1] / times[k], where Y = times[1] / (times[1] + 2 times[2]). */
static Discounts estimate_discounts(Spectrum s, int n, bool quiet)
{
	const Discounts fallback = {{0, 0.5, 1, 1.5}};
	Discounts d = {0};

	for (int k = 1; k <= 3; k++) {
		if (s.times[k])
			d.of[k] = k - (k + 1.0) * s.times[1] / (s.times[1] + 2.0 * s.times[2]) * s.times[k + 1] /
			                      s.times[k];
		if (d.of[k] > 0)
			continue;
		if (!quiet)
			warning("order %d takes the discounts 0.5, 1 and 1.5: %s %d-grams have an adjusted count of %d",
			        n, s.times[k] ? "too few" : "no", n, k);
		return fallback;
	}
	return d;
}

static void estimate_words(Level *level, const uint32_t *adjusted, Discounts d)
{
	double total = 0, spare = 0;

	for (Id w = 0; w < level->count; w++) {
		total += adjusted[w];
		spare += d.of[MIN(adjusted[w], 3)];
	}
	if (total == 0)
		total = spare = 1;
	for (Id w = 0; w < level->count; w++) {
		level->word[w] = w;
		level->probability[w] = (adjusted[w] - d.of[MIN(adjusted[w], 3)] + spare / (level->count - 1)) / total;
	}
	level->probability[ID_BOS] = 0;
}

/* Fills in a level and completes the one below, whose `first` comes holding the plain count of each n-gram. */
static void estimate_level(Level *level, Grams grams, const uint32_t *adjusted, Discounts d)
{
	Level *below = level - 1;
	size_t start = 0;

	below->weight = memory_aligned(below->count, sizeof *below->weight);
	for (size_t h = 0; h < below->count; h++) {
		uint32_t pruned = below->first[h], kept = 0;
		double spare = 0;
		size_t end = start;

		for (; end < grams.count && grams.at[end].prefix == h; end++) {
			pruned -= grams.at[end].count;
			kept += adjusted[end];
			spare += d.of[MIN(adjusted[end], 3)];
		}
		const double share = kept ? 1.0 / (kept + pruned) : 0, weight = kept ? (spare + pruned) * share : 1;

		below->weight[h] = weight;
		below->first[h] = (uint32_t)start;
		for (; start < end; start++) {
			__builtin_prefetch(below->probability + grams.at[MIN(start + AHEAD, grams.count - 1)].suffix);
			level->word[start] = grams.at[start].word;
			level->probability[start] = (adjusted[start] - d.of[MIN(adjusted[start], 3)]) * share +
			                            weight * below->probability[grams.at[start].suffix];
		}
	}
	below->first[below->count] = (uint32_t)start;
}

/* Turns the counts of one order into a level, and frees them at once so that the model can take their place. */
static void convert_level(KneserNey *k, int n, Level *level, bool quiet)
{
	const Grams grams = k->counts.level[n];
	uint32_t *adjusted = adjusted_counts(&k->counts, n);
	const Spectrum spectrum = k->pruned ? k->spectrum[n] : spectrum_of(adjusted, grams.count);
	const Discounts d = estimate_discounts(spectrum, n, quiet || !grams.count);

	level->count = grams.count;
	level->word = memory_aligned(grams.count, sizeof *level->word);
	level->probability = memory_aligned(grams.count, sizeof *level->probability);
	if (n == 1)
		estimate_words(level, adjusted, d);
	else
		estimate_level(level, grams, adjusted, d);
	if (n < k->order) {
		level->first = adjusted; /* which has the one item to spare */
		for (size_t i = 0; i < grams.count; i++)
			level->first[i] = grams.at[i].count;
	} else {
		free(adjusted);
	}
	free(grams.at);
}

static void count_text(KneserNey *k)
{
	Counts more = counts_take(&k->text, k->order, k->vocab_size);

	if (k->counts.order)
		counts_merge(&k->counts, &more);
	else
		k->counts = more;
}

static void prune(KneserNey *k, size_t budget)
{
	if (!budget || counts_size(&k->counts) <= budget)
		return;
	for (int n = 1; n <= k->order && !k->pruned; n++) {
		uint32_t *adjusted = adjusted_counts(&k->counts, n);

		k->spectrum[n] = spectrum_of(adjusted, k->counts.level[n].count);
		free(adjusted);
	}
	k->pruned = true;
	counts_prune(&k->counts, budget);
	malloc_trim(0); /* the holes that large aligned blocks leave in the heap would triple the memory held */
}

KneserNey *kneser_ney_new(int order, size_t budget)
{
	assert(order >= 1 && order <= NGRAM_MAX_ORDER);
	KneserNey *k = NEW(KneserNey, 1);

	*k = (KneserNey){.order = order, .budget = budget, .vocab_size = ID_FIRST_WORD};
	return k;
}

void kneser_ney_add(KneserNey *k, const Id *words, size_t count)
{
	counts_check_tokens(k->tokens += count + 2);
	ARRAY_RESERVE(k->text, k->text.count + count + 2);
	k->text.at[k->text.count++] = ID_BOS;
	for (size_t i = 0; i < count; i++) {
		k->text.at[k->text.count++] = words[i];
		k->vocab_size = MAX(k->vocab_size, words[i] + 1);
	}
	k->text.at[k->text.count++] = ID_EOS;
	/* A chunk holds about as many n-grams as are kept, so merging costs a fixed amount a token. */
	if (k->budget && k->text.count >= SLACK * k->budget / k->order + k->vocab_size + SMALLEST_CHUNK) {
		count_text(k);
		prune(k, SLACK * k->budget);
	}
}

Backoff *kneser_ney_finish(KneserNey *k, Id vocab_size, bool quiet)
{
	assert(vocab_size >= k->vocab_size);
	Backoff *b = NEW(Backoff, 1);

	k->vocab_size = vocab_size;
	count_text(k);
	prune(k, k->budget);
	b->order = k->order;
	for (int n = 1; n <= k->order; n++)
		convert_level(k, n, &b->level[n], quiet);
	free(k);
	return b;
}
