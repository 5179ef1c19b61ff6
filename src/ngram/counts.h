/* counts.h: how often each run of 1 to `order` ids occurs, with ID_BOS before each sentence and ID_EOS after it. */
#pragma once
#include "token/vocab.h"

enum { NGRAM_MAX_ORDER = 16 };

/* An n-gram. Its two links are indices into the level below, and 0 for a single word. */
typedef struct {
	uint32_t prefix; /* the n-gram without its last word */
	uint32_t suffix; /* the n-gram without its first word */
	Id word;         /* the last */
	uint32_t count;
} Gram;

typedef struct {
	Gram *at;
	size_t count;
} Grams;

/* level[n] holds the n-grams, sorted by prefix and then by word; level[1] is indexed by id. */
typedef struct {
	int order;
	Grams level[NGRAM_MAX_ORDER + 1];
} Counts;

/* Fails if there would be more tokens than a count can hold. */
void counts_check_tokens(size_t tokens);
/* Counts `text`, a run of sentences between <s> and </s>, whose ids are all below `vocab_size`, and frees it. */
Counts counts_take(IdList *text, int order, Id vocab_size);
size_t counts_size(const Counts *c); /* the number of n-grams of all orders */
/* Adds `more`, of the same order and with a vocabulary at least as large, and frees it. */
void counts_merge(Counts *c, Counts *more);
/* Drops the rarest n-grams, the longer first among equals, until `budget` are left or only single words. */
void counts_prune(Counts *c, size_t budget);
void counts_free(Counts *c);
