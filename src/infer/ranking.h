/* ranking.h: the order in which scored sentences join a summary. */
#pragma once
#include "base/table.h"
#include "text/sentences.h"

/* Sentences that differ only in case, spacing or punctuation are copies of one another. {0} is an empty set. */
typedef struct {
	Table keys;
	Buffer lowered, key;
} SentenceSet;

/* Adds the sentence unless a copy is there. Returns their number, which counts distinct sentences from 0. */
uint32_t sentence_set_add(SentenceSet *set, Span sentence);
void sentence_set_free(SentenceSet *set);

/* {0} is ready. All but `order` is working space. */
typedef struct {
	ARRAY(size_t) order, repeating;
	SentenceSet ranked;
	Table grams;
	SpanList words;
} Ranker;

/* Leaves in r->order the numbers of up to `wanted` sentences, best first and the earlier first among equals. A copy of
 * a better sentence is left out. Unless `no_repeat` is 0, one that has an n-gram of that length in common with a better
 * one goes after all that do not.
 */
void rank_sentences(Ranker *r, SpanList sentences, const double *scores, int no_repeat, size_t wanted);
void ranker_free(Ranker *r);
