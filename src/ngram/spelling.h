/* spelling.h: one spelling for each id, where markers and words are written side by side (see arpa.h). */
#pragma once
#include "token/vocab.h"

/* Whether the word is a marker's name, after any number of backslashes. KenLM takes <UNK> for <unk>. */
static inline bool spelling_is_reserved(Span word)
{
	while (word.size && word.data[0] == '\\')
		word = span_skip(word, 1);
	return word.size && word.data[0] == '<' &&
	       (span_is(word, "<unk>") || span_is(word, "<s>") || span_is(word, "</s>") || span_is(word, "<UNK>"));
}

/* Appends a word, as it must be written to be told from a marker. */
static inline void spelling_add_word(Buffer *text, Span word)
{
	if (spelling_is_reserved(word))
		buffer_put(text, '\\');
	buffer_add(text, word);
}

static inline void spelling_add(Buffer *text, const Vocab *vocab, Id id)
{
	if (id < ID_FIRST_WORD)
		buffer_add(text, vocab_word(vocab, id));
	else
		spelling_add_word(text, vocab_word(vocab, id));
}
