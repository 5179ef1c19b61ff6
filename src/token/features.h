/* features.h: features on a token, such as an infobox's field and position.
 *
 * Each follows the word after U+001F, the unit separator. tok takes that character for white space, so no plain text
 * gives one.
 */
#pragma once
#include "base/unicode.h"

#define FEATURE_SEPARATOR '\x1f'

/* The token without its features. A separator at the very start is part of the word. */
static inline Span bare_word(Span token)
{
	const char *end = token.size > 1 ? memchr(token.data + 1, FEATURE_SEPARATOR, token.size - 1) : NULL;

	return end ? (Span){token.data, (size_t)(end - token.data)} : token;
}

/* The same in lower case, which replaces the contents of `scratch`. */
static inline Span lower_word(Buffer *scratch, Span token)
{
	scratch->count = 0;
	unicode_lower(scratch, bare_word(token));
	return buffer_span(scratch);
}
