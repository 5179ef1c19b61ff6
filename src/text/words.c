#include "text/words.h"

#include "base/unicode.h"
#include "text/boundary.h"
#include "text/treebank.h"

/* Keras's text_to_word_sequence: ASCII punctuation but for the apostrophe is a space, and other white space is not. */
static void tokenize_keras(Buffer *out, Span text)
{
	ARRAY_RESERVE(*out, out->count + text.size + 1);
	char *to = out->at + out->count;
	bool in_word = false;

	for (size_t i = 0; i < text.size; i++) {
		const unsigned char c = (unsigned char)text.data[i];
		const size_t gap = span_gap(text, i);
		const bool punctuation =
			c > ' ' && c < 0x7f && c != '\'' && !unicode_is(c, UNICODE_LETTER | UNICODE_DIGIT);
		const bool kept = !gap && !punctuation && c != '\t' && c != '\n';

		*to = (char)(kept ? c : ' ');
		to += kept || in_word;
		in_word = kept;
		i += gap - (gap > 0);
	}
	*to = ' ';
	out->count = (size_t)(to + in_word - out->at);
}

static void tokenize_at_spaces(Buffer *out, Span text)
{
	for (Span word; unicode_split(&text, &word);) {
		buffer_add(out, word);
		buffer_put(out, ' ');
	}
}

/* The Treebank's rules split off only a full stop that ends their text, so footnote marks after it go separately. */
static void tokenize_nltk(WordTokenizer *w, Span sentence)
{
	const size_t size = w->punkt ? sentence.size : boundary_before_footnotes(sentence);

	treebank_tokenize(&w->tokens, (Span){sentence.data, size});
	if (size < sentence.size)
		treebank_tokenize(&w->tokens, span_skip(sentence, size));
}

static Span lowered(WordTokenizer *w, Span text)
{
	w->lowered.count = 0;
	unicode_lower(&w->lowered, text);
	return buffer_span(&w->lowered);
}

/* Each token has a space after it. NLTK's rules look at case, so they come before lower-casing. */
static Span tokenize_sentence(WordTokenizer *w, Span sentence)
{
	w->tokens.count = 0;
	if (w->style == WORDS_NLTK)
		tokenize_nltk(w, sentence);
	else
		(w->style == WORDS_KERAS ? tokenize_keras : tokenize_at_spaces)(
			&w->tokens, w->keep_case ? sentence : lowered(w, sentence));
	return buffer_span(&w->tokens);
}

/* Moves the tokens that stay to the front of `w->tokens`, taking one from `*remaining` for each. */
static Span filter_tokens(WordTokenizer *w, Span tokens, size_t *remaining)
{
	size_t size = 0;

	for (Span token; *remaining && span_token(&tokens, &token);) {
		if (w->stop_words && table_find(w->stop_words, lowered(w, token)) != TABLE_ABSENT)
			continue;
		memmove(w->tokens.at + size, token.data, token.size + 1);
		size += token.size + 1;
		--*remaining;
	}
	return (Span){w->tokens.at, size};
}

void words_tokenize(WordTokenizer *w, Span text, Buffer *out)
{
	static const char *const separators[] = {" ", " " SENTENCE_MARK " ", "\n"};
	const size_t start = out->count, limit = w->max_tokens ? w->max_tokens : SIZE_MAX;
	size_t remaining = limit;

	w->sentences.count = 0;
	if (w->style == WORDS_NLTK || w->layout != SENTENCES_SPACED)
		sentences_split(&w->sentences, text, w->punkt);
	else
		ARRAY_PUSH(w->sentences, text);
	for (size_t i = 0; i < w->sentences.count && remaining; i++) {
		Span tokens = tokenize_sentence(w, w->sentences.at[i]);

		if (w->stop_words || w->max_tokens)
			tokens = filter_tokens(w, tokens, &remaining);
		if (w->layout == SENTENCES_ON_LINES)
			remaining = limit;
		if (!tokens.size--)
			continue;
		if (out->count > start)
			buffer_add(out, span_of(separators[w->layout]));
		(w->style == WORDS_NLTK && !w->keep_case ? unicode_lower : buffer_add)(out, tokens);
	}
}

void words_free(WordTokenizer *w)
{
	free(w->sentences.at);
	free(w->tokens.at);
	free(w->lowered.at);
}
