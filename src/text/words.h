/* words.h: the word tokenizer: text to the tokens that tok writes.
 *
 * It is set up by naming its settings, as in {.punkt = p}, and serves one thread. {0} is the default of tok: NLTK's
 * word_tokenize with the built-in sentence rules, in lower case.
 */
#pragma once
#include "base/table.h"
#include "text/sentences.h"

typedef enum { WORDS_NLTK, WORDS_KERAS, WORDS_SPACE } WordStyle;

/* What stands between two sentences. */
typedef enum { SENTENCES_SPACED, SENTENCES_MARKED, SENTENCES_ON_LINES } SentenceLayout;

typedef struct {
	WordStyle style;
	const Punkt *punkt; /* borrowed; NULL for the built-in sentence rules */
	bool keep_case;
	SentenceLayout layout;
	const Table *stop_words; /* borrowed, in lower case; NULL to keep every word */
	size_t max_tokens;       /* kept of each line; 0 for all */
	SpanList sentences;      /* working space from here on */
	Buffer tokens, lowered;
} WordTokenizer;

/* Appends the tokens of `text`, with one space between them and none at the ends. `text` must not lie in `out`. */
void words_tokenize(WordTokenizer *w, Span text, Buffer *out);
void words_free(WordTokenizer *w);
