#include "token/truecase.h"

#include "token/features.h"

static bool ends_sentence(Span word)
{
	return span_is(word, ".") || span_is(word, "!") || span_is(word, "?");
}

/* `otherwise`, unless the source has the word with capitals where they mean something. An unknown word's always do. */
static Span as_in_source(const Encoding *source, Id id, Span lower, bool known, Span otherwise)
{
	for (size_t j = 0; j < source->words.count; j++) {
		const Span word = bare_word(source->words.at[j]);

		if (source->ids.at[j] == id && !span_equal(word, lower) &&
		    (!known || (j && !ends_sentence(bare_word(source->words.at[j - 1])))))
			return word;
	}
	return otherwise;
}

void truecase(const Truecaser *t, const Encoding *source, Id id, Span lower, Span previous, Buffer *text)
{
	const bool known = id < vocab_size(&t->spellings), opens = !previous.data || ends_sentence(previous);
	const Span word =
		id == ID_UNK ? lower
			     : as_in_source(source, id, lower, known, known ? vocab_word(&t->spellings, id) : lower);

	if (span_equal(word, lower) && (opens ? t->style >= CASE_SENTENCE : t->style == CASE_TITLE && !known))
		unicode_capitalise(text, word);
	else
		buffer_add(text, word);
}
