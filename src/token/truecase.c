#include "token/truecase.h"

#include "base/unicode.h"
#include "token/features.h"

static bool ends_sentence(Span word)
{
	return span_is(word, ".") || span_is(word, "!") || span_is(word, "?");
}

/* `otherwise`, unless the source has the word with capitals where they mean something. An unknown word's always do. */
static Span as_in_source(const Example *e, Id id, Span lower, bool known, Span otherwise)
{
	for (size_t j = 0; j < e->words.count; j++) {
		const Span word = bare_word(e->words.at[j]);

		if (e->source.at[j] == id && !span_equal(word, lower) &&
		    (!known || (j && !ends_sentence(bare_word(e->words.at[j - 1])))))
			return word;
	}
	return otherwise;
}

void truecase_decode(const Example *e, const Model *m, const Id *ids, size_t count, Buffer *text)
{
	const int style = m->settings.letter_case;

	for (size_t i = 0; i < count; i++) {
		const bool known = ids[i] < vocab_size(&m->vocab),
			   opens = !i || ends_sentence(example_word(e, m, ids[i - 1]));
		const Span lower = example_word(e, m, ids[i]),
			   usual = known ? vocab_word(&m->spellings, ids[i]) : lower;
		const Span word = ids[i] == ID_UNK ? lower : as_in_source(e, ids[i], lower, known, usual);

		buffer_put(text, ' ');
		if (span_equal(word, lower) && (opens ? style >= CASE_SENTENCE : style == CASE_TITLE && !known))
			unicode_capitalise(text, word);
		else
			buffer_add(text, word);
	}
}
