/* pair.h: a hypothesis and its references, as words, with the working space that comparing them takes.
 *
 * A pair is made once and set again for each line. To use a metric from other code:
 *
 *	Pair *p = pair_new(TOKENIZE_ROUGE, (TokenizeSettings){.stem = true});
 *	pair_set(p, hypothesis, &reference, 1);
 *	double f = rouge_n(p, 2).f;
 */
#pragma once
#include "metric/tokenize.h"

typedef struct {
	IdList ids;
	ARRAY(size_t) sentence_ends; /* in `ids`; a sentence with no words is left out */
	IdList grams;                /* working space */
} WordText;

enum { OVERLAP_MAX_ORDER = 6 };

typedef struct {
	int orders;                       /* how many have been counted */
	size_t shared[OVERLAP_MAX_ORDER]; /* n-grams in common; shared[n - 1] is for order n */
} Overlap;

typedef struct {
	MetricTokenizer *tokenizer;
	bool by_sentence; /* BLEU's tokenizers see the whole text, in which a sentence mark is white space */
	Lexicon lexicon;
	WordText hyp;
	ARRAY(WordText) refs; /* the first `ref_count` are in use */
	size_t ref_count;
	Overlap overlap; /* with all the references; overlap_count keeps it for the next metric that asks */

	/* Working space. */
	ARRAY(uint64_t) by_word; /* an entry for each word of the lexicon, all 0 between uses */
	ARRAY(uint64_t) bits;
	ARRAY(uint8_t) flags;
	Numbering grams;
} Pair;

Pair *pair_new(Tokenization tok, TokenizeSettings settings);
/* Ids keep their meaning from one call to the next, so the lexicon grows until the caller frees it. */
void pair_set(Pair *p, Span hyp, const Span *refs, size_t ref_count);
uint8_t *pair_flags(Pair *p, size_t count);     /* `flags`, with this many entries set to 0 */
void pair_cover_lexicon(Pair *p);               /* extends `by_word` to words added since pair_set */
size_t pair_distinct_grams(Pair *p, int order); /* the different n-grams in the hypothesis */
void pair_free(Pair *p);

/* The numbers of the text's n-grams, valid until the next call. Call it for orders 1, 2... in turn. */
WordIds text_number_grams(WordText *t, int order, Numbering *numbers);

static inline WordIds text_words(const WordText *t)
{
	return (WordIds){t->ids.at, t->ids.count};
}

static inline WordIds text_sentence(const WordText *t, size_t i)
{
	const size_t start = i ? t->sentence_ends.at[i - 1] : 0;

	return (WordIds){t->ids.at + start, t->sentence_ends.at[i] - start};
}

/* The up to 64 words from `start` on. */
static inline WordIds words_block(WordIds w, size_t start)
{
	return (WordIds){w.at + start, MIN(w.count - start, 64)};
}

/* Sets bit i of by_word[id] wherever word i of the block is id. */
static inline void pair_set_places(Pair *p, WordIds block)
{
	uint64_t *by_word = p->by_word.at;

	for (size_t i = 0; i < block.count; i++)
		by_word[block.at[i]] |= UINT64_C(1) << i;
}

/* Returns these words' entries in `by_word` to 0. */
static inline void pair_clear_places(Pair *p, WordIds words)
{
	uint64_t *by_word = p->by_word.at;

	for (size_t i = 0; i < words.count; i++)
		by_word[words.at[i]] = 0;
}
