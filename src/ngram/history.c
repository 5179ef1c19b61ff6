/* The places whose contexts have one hash form a chain, as in an LZ77 compressor. */
#include "ngram/history.h"

#include <math.h>

#include "base/hash.h"

#define RECENT 100.f /* in tokens: a vote of this age counts half */

enum { CHAINS = 1 << 20, MOST_PLACES = 256 };

static const int context_lengths[HISTORY_CACHES] = {1, 2, 4};

struct History {
	size_t end;
	Id ids[HISTORY_TOKENS];                        /* a ring, as are the gaps */
	uint32_t gaps[HISTORY_CACHES][HISTORY_TOKENS]; /* back to the chain's next place; 0 at its end */
	size_t heads[HISTORY_CACHES][CHAINS];          /* 0 for an empty chain */
};

History *history_new(void)
{
	History *h = NEW(History, 1);

	h->end = 1;
	return h;
}

void history_free(History *h)
{
	free(h);
}

size_t history_end(const History *h)
{
	return h->end;
}

static bool holds(const History *h, size_t place)
{
	return place && place < h->end && h->end - place <= HISTORY_TOKENS;
}

Id history_at(const History *h, size_t place)
{
	return holds(h, place) ? h->ids[place % HISTORY_TOKENS] : ID_BOS;
}

static size_t present_chain(const History *h, int cache)
{
	uint64_t hash = 0;

	for (int back = 1; back <= context_lengths[cache]; back++)
		hash = hash_pair(hash, history_at(h, h->end - (size_t)back));
	return hash % CHAINS;
}

void history_add(History *h, Id id)
{
	for (int cache = 0; cache < HISTORY_CACHES; cache++) {
		size_t *head = &h->heads[cache][present_chain(h, cache)];

		h->gaps[cache][h->end % HISTORY_TOKENS] = holds(h, *head) ? (uint32_t)(h->end - *head) : 0;
		*head = h->end;
	}
	h->ids[h->end++ % HISTORY_TOKENS] = id;
}

int history_match(const History *h, size_t place, int most)
{
	size_t back = 1;

	while (back <= (size_t)most && holds(h, place - back) &&
	       history_at(h, place - back) == history_at(h, h->end - back))
		back++;
	return (int)back - 1;
}

int history_places(const History *h, int cache, size_t *places, int most)
{
	const int length = context_lengths[cache];
	size_t place = h->heads[cache][present_chain(h, cache)];
	int count = 0;

	for (int tried = 0; tried < most && holds(h, place); tried++) {
		const uint32_t gap = h->gaps[cache][place % HISTORY_TOKENS];

		if (history_match(h, place, length) == length)
			places[count++] = place;
		place = gap ? place - gap : 0;
	}
	return count;
}

void history_votes(const History *h, int cache, Votes *v)
{
	size_t places[MOST_PLACES];
	const int count = history_places(h, cache, places, MOST_PLACES);
	float total = 0;

	v->count = 0;
	for (int i = 0; i < count; i++) {
		const float weight = RECENT / (RECENT + (float)(h->end - places[i]));

		votes_add(v, history_at(h, places[i]), weight);
		total += weight;
	}
	v->evidence = count ? logf(total) / 2 : 0;
}
