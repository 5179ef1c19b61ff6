/* prose_token.h: a token of a field that is being detokenized. */
#pragma once
#include "base/scan.h"
#include "base/unicode.h"

/* The sides of a token that take no space. */
typedef enum { ATTACH_NONE, ATTACH_LEFT, ATTACH_RIGHT, ATTACH_BOTH } Attach;

/* A list has this many empty tokens at either end, so that a rule may look at a token's neighbours unchecked. */
enum { TOKEN_PADDING = 3 };

typedef struct {
	Span text;
	CodePoint first, last; /* its characters; 0 for padding */
	CodePoint symbol;      /* its only character, if that is no letter or digit; else 0 */
	Attach attach;
	bool settled; /* a rule has set `attach`, and later rules leave it alone */
} ProseToken;

static inline bool token_starts_word(const ProseToken *t)
{
	return unicode_is_word(t->first);
}

static inline bool token_ends_word(const ProseToken *t)
{
	return unicode_is_word(t->last) || unicode_is(t->last, UNICODE_MARK);
}

static inline void token_settle(ProseToken *t, Attach attach)
{
	t->attach = attach;
	t->settled = true;
}
