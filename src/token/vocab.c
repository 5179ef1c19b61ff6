#include "token/vocab.h"

#include "base/unicode.h"

bool vocab_has_capitals(const Vocab *v)
{
	const Span words = buffer_span(&v->words.keys);
	Buffer lower = {0};

	unicode_lower(&lower, words);
	const bool differs = !span_equal(words, buffer_span(&lower));

	free(lower.at);
	return differs;
}
