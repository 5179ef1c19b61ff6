/* bpe_learner.h: learning subword pieces from counted words, by byte-pair encoding (Sennrich, Haddow and Birch, 2016).
 */
#pragma once
#include "token/vocab.h"

typedef struct {
	Id most_ids;          /* the size at which `pieces` is full */
	int min_count;        /* of a pair that is merged */
	bool merges;          /* otherwise it adds only characters */
	bool merges_unspaced; /* otherwise each character of a script without spaces stays apart */
} BpeLimits;

/* Adds to `pieces`, as piece_tokenizer.h spells them, the characters that occur twice and then the merges of the
 * commonest pairs. A merge that later merges use up takes no place. `counts` go by the words' numbers.
 */
void bpe_learn(const Table *words, const uint64_t *counts, BpeLimits limits, Vocab *pieces);
