/* history.h: the tokens of a running text so far, and what followed the latest ones when they occurred before. */
#pragma once
#include "token/vocab.h"

enum {
	HISTORY_TOKENS = 1 << 22, /* earlier ones are forgotten */
	HISTORY_CACHES = 3,       /* n-gram caches, for contexts of 1, 2 and 4 tokens */
	MOST_VOTES = 2048
};

/* A sparse distribution over the next token, in which an id may occur many times. Without votes it says nothing. */
typedef struct {
	Id ids[MOST_VOTES];
	float weights[MOST_VOTES]; /* above 0, with any sum */
	int count;
	float evidence; /* rises with the reason to trust the votes; its range is a few units around 0 */
} Votes;

static inline void votes_add(Votes *v, Id id, float weight)
{
	v->ids[v->count] = id;
	v->weights[v->count++] = weight;
}

typedef struct History History;

History *history_new(void);
void history_free(History *h);
void history_add(History *h, Id id);

/* A place is a token's number in the text, from 1. The next token will have the place history_end. */
size_t history_end(const History *h);
Id history_at(const History *h, size_t place); /* ID_BOS for a place that is not, or no longer, in the text */
/* How many tokens before the place, up to `most`, equal the latest ones. */
int history_match(const History *h, size_t place, int most);
/* Lists up to `most` places whose context, of the length that this cache has, is the present one. The latest is first.
 */
int history_places(const History *h, int cache, size_t *places, int most);
/* An n-gram cache (Kuhn and De Mori, 1990): the tokens at those places vote, and recent ones count for more. */
void history_votes(const History *h, int cache, Votes *v);
