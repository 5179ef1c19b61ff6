#include "ngram/backoff.h"

#include <float.h>

#include "ngram/trie.h"

#define ABSENT UINT32_MAX

/* The index in level[n + 1] of n-gram `context` followed by `word`, or ABSENT. */
static uint32_t find_successor(const Backoff *b, int n, uint32_t context, Id word)
{
	const Id *words = b->level[n + 1].word;
	uint32_t at = b->level[n].first[context], count = b->level[n].first[context + 1] - at;

	if (!count)
		return ABSENT;
	for (; count > 1; count -= count / 2)
		at += words[at + count / 2] <= word ? count / 2 : 0;
	return words[at] == word ? at : ABSENT;
}

/* The index in level[n] of the last n words of the history, or ABSENT. */
static uint32_t find_context(const Backoff *b, const Id *history, size_t length, int n)
{
	const Id *words = history + length - n;
	uint32_t at = words[0];

	for (int i = 1; i < n && at != ABSENT; i++)
		at = find_successor(b, i, at, words[i]);
	return at;
}

static int longest_context(const Backoff *b, size_t length)
{
	return (int)MIN(length, (size_t)b->order - 1);
}

int backoff_order(const Backoff *b)
{
	return b->order;
}

bool backoff_is_closed(const Backoff *b)
{
	return b->level[1].probability[ID_UNK] < 1e-29F; /* the ARPA reader's stand-in for 0 is a tenth of this */
}

float backoff_probability(const Backoff *b, const Id *history, size_t length, Id word)
{
	float scale = 1;

	if (word == ID_BOS)
		return 0;
	for (int n = longest_context(b, length); n > 0; n--) {
		const uint32_t context = find_context(b, history, length, n);

		if (context == ABSENT)
			continue;
		const uint32_t found = find_successor(b, n, context, word);

		if (found != ABSENT)
			return MAX(scale * b->level[n + 1].probability[found], FLT_MIN);
		scale *= b->level[n].weight[context];
	}
	return MAX(scale * b->level[1].probability[word], FLT_MIN);
}

void backoff_distribution(const Backoff *b, const Id *history, size_t length, float *p)
{
	const int longest = longest_context(b, length);
	uint32_t context[NGRAM_MAX_ORDER];
	float scale[NGRAM_MAX_ORDER]; /* by length of context: the product of the weights of the longer ones */

	scale[longest] = 1;
	for (int n = longest; n > 0; n--) {
		context[n] = find_context(b, history, length, n);
		scale[n - 1] = scale[n] * (context[n] == ABSENT ? 1 : b->level[n].weight[context[n]]);
	}
	for (size_t w = 0; w < b->level[1].count; w++)
		p[w] = scale[0] * b->level[1].probability[w];
	for (int n = 1; n <= longest; n++) {
		if (context[n] == ABSENT)
			continue;
		const Level *next = &b->level[n + 1];
		const uint32_t *range = b->level[n].first + context[n];

		for (size_t i = range[0]; i < range[1]; i++)
			p[next->word[i]] = scale[n] * next->probability[i];
	}
	p[ID_BOS] = 0;
}

int backoff_matched(const Backoff *b, const Id *history, size_t length)
{
	for (int n = longest_context(b, length); n > 0; n--) {
		const uint32_t context = find_context(b, history, length, n);

		if (context != ABSENT && b->level[n].first[context] < b->level[n].first[context + 1])
			return n;
	}
	return 0;
}

void backoff_free(Backoff *b)
{
	for (int n = 1; b && n <= b->order; n++) {
		free(b->level[n].word);
		free(b->level[n].probability);
		free(b->level[n].weight);
		free(b->level[n].first);
	}
	free(b);
}
