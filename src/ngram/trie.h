/* trie.h: the inside of a Backoff, for the files of this folder that build, read and write one. */
#pragma once
#include "ngram/counts.h"

/* The n-grams of one order, sorted by context and then by last word. The highest order has no `weight` or `first`. */
typedef struct {
	size_t count;
	Id *word;
	float *probability; /* of the last word after the others */
	float *weight;      /* scales the shorter context's probability of a word that is not among the successors */
	uint32_t *first;    /* [count + 1]: the successors of i are first[i] up to first[i + 1] in the next level */
} Level;

struct Backoff {
	int order;
	Level level[NGRAM_MAX_ORDER + 1]; /* by order; level[1] is indexed by id */
};
