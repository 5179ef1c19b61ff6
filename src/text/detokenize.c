#include "text/detokenize.h"

#include "base/scan.h"
#include "base/unicode.h"

/* Which sides of a token take no space. */
typedef enum { JOIN_NONE, JOIN_LEFT, JOIN_RIGHT, JOIN_BOTH } Join;

typedef struct {
	Span previous, token, next;
	Span rest;                 /* what follows `next` */
	bool in_single, in_double; /* inside 'quotes', and inside straight "quotes" that were left as they are */
} Context;

static bool is_clitic(Span token)
{
	return memchr(token.data, '\'', token.size) && scan_listed(token, "'s 'm 'd 'll 're 've n't ");
}

/* The halves of "cannot", "gonna" and the like. */
static bool is_second_half(Span first, Span second)
{
	static const char *const halves[][2] = {{"can ", "not"}, {"gim lem ", "me"}, {"gon wan ", "na"},
	                                        {"got ", "ta"},  {"d ", "'ye"},      {"more ", "'n"}};

	for (size_t i = 0; i < COUNT_OF(halves); i++)
		if (second.size == strlen(halves[i][1]) && scan_starts(second, halves[i][1]))
			return scan_listed(first, halves[i][0]);
	return false;
}

static bool starts_word(Span token)
{
	return unicode_is_word(unicode_at(token, 0));
}

static bool ends_word(Span token)
{
	return unicode_is_word(unicode_before(token, token.size));
}

/* Whether a token looks like a domain's name, or like the end of a path. */
static bool has_inner_dot(Span token)
{
	const size_t dot = scan_for(token, 0, ".");

	return dot > 0 && unicode_is(unicode_at(token, dot + 1), UNICODE_LETTER);
}

/* Whether a word is one that is written with an apostrophe before it: 'em, '90s. */
static bool is_elided(Span word)
{
	return scan_listed(word, "em til till cause tis twas bout ") ||
	       (unicode_is_digit(unicode_at(word, 0)) && word.size <= 4);
}

/* Whether the tokens close by hold a single quote that has no partner among them. */
static bool quote_ahead(Span tokens)
{
	enum { REACH = 80 };
	bool unpaired = false;
	Span previous = span_of("");

	tokens = span_prefix(tokens, REACH);
	for (Span token; span_token(&tokens, &token); previous = token)
		unpaired ^= span_is(token, "'") || (span_is(previous, "'") && is_elided(token));
	return unpaired;
}

/* A straight single quote opens a quotation, closes one, or is an apostrophe at either end of a word. */
static Join single_quote(Context *c)
{
	const bool possessive = span_ends(c->previous, "s") || (c->previous.size > 2 && span_ends(c->previous, "in"));
	const bool elision = is_elided(c->next), paired = quote_ahead(c->rest);

	if (c->in_single || !starts_word(c->next) || (possessive && !elision && !paired)) {
		c->in_single = false;
		return JOIN_LEFT;
	}
	c->in_single = paired || !elision;
	return JOIN_RIGHT;
}

static Join join_of_mark(Context *c, CodePoint mark)
{
	switch (mark) {
	case '\'':
		return single_quote(c);
	case '"':
		return (c->in_double = !c->in_double) ? JOIN_RIGHT : JOIN_LEFT;
	case U'’':
		return ends_word(c->previous) && scan_listed(c->next, "s t m d ll re ve clock ") ? JOIN_BOTH
		                                                                                 : JOIN_LEFT;
	case ':':
		return span_starts(c->next, "//") ? JOIN_BOTH : JOIN_LEFT;
	case '@':
		return ends_word(c->previous) && has_inner_dot(c->next) ? JOIN_BOTH : JOIN_RIGHT;
	case '&': /* R&D and AT&T, but Tom & Jerry */
		return c->previous.size <= 2 && c->next.size == 1 && starts_word(c->next) ? JOIN_BOTH : JOIN_NONE;
	case '*':
		return span_is(c->previous, "*") ? JOIN_LEFT : JOIN_NONE;
	case '$':
	case '#':
		return starts_word(c->next) || span_starts(c->next, ".") ? JOIN_RIGHT : JOIN_NONE;
	case U'—':
		return JOIN_BOTH;
	case U'–':
		return unicode_is_digit(unicode_at(c->next, 0)) ? JOIN_BOTH : JOIN_NONE;
	default:
		if (scan_among(mark, ".,;?!%)]}>") || mark == U'”' || mark == U'»')
			return JOIN_LEFT;
		if (scan_among(mark, "([{<`") || mark == U'“' || mark == U'‘' || mark == U'«' || mark == U'„')
			return JOIN_RIGHT;
		return JOIN_NONE;
	}
}

/* Also gives the token its spelling in prose. */
static Join join_of(Context *c, Span *spelling)
{
	size_t width = 0;
	const CodePoint first = unicode_next(c->token, &width);

	*spelling = c->token;
	if (span_is(c->token, "``") || span_is(c->token, "''")) {
		*spelling = span_of("\"");
		return first == '`' ? JOIN_RIGHT : JOIN_LEFT;
	}
	if (width == c->token.size)
		return join_of_mark(c, first);
	if (scan_past(c->token, 0, ".") == c->token.size || is_clitic(c->token) ||
	    (is_second_half(c->previous, c->token) && !scan_listed(c->next, "only ")))
		return JOIN_LEFT;
	return JOIN_NONE;
}

void detokenize(Buffer *out, Span tokens)
{
	Context c = {.previous = span_of(""), .rest = tokens};
	bool spaced = false;

	for (bool more = span_token(&c.rest, &c.next); more; c.previous = c.token) {
		Span spelling;

		c.token = c.next;
		if (!(more = span_token(&c.rest, &c.next)))
			c.next = span_of("");
		const Join join = join_of(&c, &spelling);

		if (spaced && !(join & JOIN_LEFT))
			buffer_put(out, ' ');
		buffer_add(out, spelling);
		spaced = !(join & JOIN_RIGHT);
	}
}
