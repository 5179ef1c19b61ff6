/* lexicon.h: numbers for words, so that metrics compare integers and stem each word once. {0} is an empty one. */
#pragma once
#include "metric/numbering.h"

/* A borrowed run of words. */
typedef struct {
	const Id *at;
	size_t count;
} WordIds;

typedef struct {
	uint64_t key;  /* up to 8 bytes of text; for a longer word, a zero byte and its number in `long_words` */
	Id stem;       /* plus one; 0 until it is asked for */
	Id rouge_stem; /* likewise; a word of up to three characters is its own, as in rouge-score */
} Lexeme;

typedef struct {
	Numbering numbers;
	ARRAY(Lexeme) lexemes;
	Table long_words;
	Buffer scratch;
	bool has_stems; /* one has been asked for, now or before it was cleared */
} Lexicon;

Id lexicon_add(Lexicon *x, Span word); /* which is not empty and does not lie in the lexicon */
/* Appends the ids of the words that spaces separate in `text`, to whose end it adds more spaces. */
void lexicon_add_words(Lexicon *x, Buffer *text, IdList *ids);
/* Appends the ids of the characters other than white space. A lexicon holds either these or words. */
void lexicon_add_characters(Lexicon *x, Span text, IdList *ids);
Span lexicon_word(const Lexicon *x, Id word); /* valid until a word is added */
Id lexicon_add_stem(Lexicon *x, Id word);
void lexicon_stem_for_rouge(Lexicon *x, Id *words, size_t count); /* replaces each by its rouge_stem */
/* Whether it has grown so large that a caller who streams should clear it. That is soon, so that it stays in the
 * processor's first cache, unless clearing loses work: its stems, or the caller's own tables if it `is_keyed_on`.
 */
bool lexicon_full(const Lexicon *x, bool is_keyed_on);
void lexicon_clear(Lexicon *x);
void lexicon_free(Lexicon *x); /* leaves it empty */

static inline size_t lexicon_size(const Lexicon *x)
{
	return x->lexemes.count;
}

static inline Id lexicon_stem(Lexicon *x, Id word)
{
	return x->lexemes.at[word].stem ? x->lexemes.at[word].stem - 1 : lexicon_add_stem(x, word);
}
