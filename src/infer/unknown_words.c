#include "infer/unknown_words.h"

#include <utf8proc.h>

#include "base/unicode.h"

enum { MOST_EXAMINED = 5000 };

/* Text like a model's training text seldom has these shares of unknown words, or of words in the wrong form. */
#define MANY_UNKNOWN 0.1
#define MANY_MISFORMED 0.03

/* Whether the model has the word in lower case, in capitals or with a capital first. */
static bool has_in_some_case(UnknownWords *u, Span word)
{
	const size_t capital_bytes[] = {0, word.size, 1};

	for (size_t i = 0; i < COUNT_OF(capital_bytes); i++) {
		u->scratch.count = 0;
		for (size_t at = 0; at < word.size;) {
			const bool capital = at < capital_bytes[i];
			const utf8proc_int32_t c = (utf8proc_int32_t)unicode_next(word, &at);

			unicode_put(&u->scratch, (CodePoint)(capital ? utf8proc_toupper(c) : utf8proc_tolower(c)));
		}
		if (vocab_find(u->vocab, buffer_span(&u->scratch)) != ID_UNK)
			return true;
	}
	return false;
}

static Span without_outer_punctuation(Span word)
{
	size_t start = 0, end = word.size;

	while (start < end && !unicode_is(unicode_at(word, start), ~0U))
		unicode_next(word, &start);
	while (start < end && !unicode_is(unicode_before(word, end), ~0U))
		unicode_previous(word, &end);
	return span_range(word, start, end);
}

void unknown_words_add(UnknownWords *u, Span word, bool unknown)
{
	u->tokens++;
	u->unknown += unknown;
	if (!unknown || !u->vocab || u->examined == MOST_EXAMINED)
		return;
	u->examined++;
	if (has_in_some_case(u, word))
		u->other_case++;
	else
		u->punctuated += has_in_some_case(u, without_outer_punctuation(word));
}

void unknown_words_warn(const UnknownWords *u, bool closed)
{
	const double share = u->unknown ? (double)u->unknown / (double)u->tokens : 0;
	const double misformed = u->examined ? (double)(u->other_case + u->punctuated) / (double)u->examined : 0;
	const char *cause = "";

	if (share * misformed >= MANY_MISFORMED && misformed >= 0.25)
		cause = u->other_case >= u->punctuated ? "; the model has many of them in another case"
		                                       : "; many have punctuation attached, which tok sets apart";
	if (closed && u->unknown)
		warning("%zu of %zu words are unknown, and left out of loss and perplexity since the model has no "
		        "<unk>%s (bits-per-byte counts them)",
		        u->unknown, u->tokens, cause);
	else if (share >= MANY_UNKNOWN || *cause)
		warning("%zu of %zu words are unknown%s; loss, perplexity and accuracy take them all for one word, and "
		        "can look better for it (bits-per-byte does not)",
		        u->unknown, u->tokens, cause);
}
