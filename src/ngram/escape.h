/* escape.h: one written form for each id, where special tokens and words are written side by side (see arpa.h). */
#pragma once
#include "token/vocab.h"

/* Whether the word is a special token's name, after any number of backslashes. KenLM takes <UNK> for <unk>. */
static inline bool escape_is_needed(Span word)
{
	while (word.size && word.data[0] == '\\')
		word = span_skip(word, 1);
	return word.size && word.data[0] == '<' &&
	       (span_is(word, "<unk>") || span_is(word, "<s>") || span_is(word, "</s>") || span_is(word, "<UNK>"));
}

/* Appends a word, as it must be written to be told from a special token. */
static inline void escape_word(Buffer *text, Span word)
{
	if (escape_is_needed(word))
		buffer_put(text, '\\');
	buffer_add(text, word);
}

static inline void escape_id(Buffer *text, const Vocab *vocab, Id id)
{
	if (id < ID_FIRST_WORD)
		buffer_add(text, vocab_word(vocab, id));
	else
		escape_word(text, vocab_word(vocab, id));
}
