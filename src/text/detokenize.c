#include "text/detokenize.h"

#include "text/quotes.h"

typedef ARRAY(ProseToken) TokenList;

/* The field's language, and what its tokens so far have left open. */
typedef struct {
	bool french;     /* which has a space before ? ! : and ; */
	bool spanish;    /* the field has a ¿ or a ¡ */
	size_t brackets; /* round ones */
	bool emphasis;   /* between *stars* */
} Context;

/* Other tools' escapes, none of which our own rules leave in one piece but for the brackets' names. */
static ProseToken unescaped(Span text)
{
	static const struct {
		const char *escape, *text;
		Attach attach; /* ATTACH_NONE leaves it to the rules */
	} escapes[] = {
		{.escape = "-lrb-", .text = "("},
		{.escape = "-rrb-", .text = ")"},
		{.escape = "-lsb-", .text = "["},
		{.escape = "-rsb-", .text = "]"},
		{.escape = "-lcb-", .text = "{"},
		{.escape = "-rcb-", .text = "}"},
		{.escape = "&quot;", .text = "\""},
		{.escape = "&apos;", .text = "'"},
		{.escape = "&amp;", .text = "&"},
		{.escape = "&lt;", .text = "<"},
		{.escape = "&gt;", .text = ">"},
		{.escape = "&#91;", .text = "["},
		{.escape = "&#93;", .text = "]"},
		{.escape = "&#124;", .text = "|"},
		{.escape = "&apos;s", .text = "'s"},
		{.escape = "&apos;t", .text = "'t"},
		{.escape = "&apos;m", .text = "'m"},
		{.escape = "&apos;d", .text = "'d"},
		{.escape = "&apos;ll", .text = "'ll"},
		{.escape = "&apos;re", .text = "'re"},
		{.escape = "&apos;ve", .text = "'ve"},
		{.escape = "@-@", .text = "-", .attach = ATTACH_BOTH},
		{.escape = "@,@", .text = ",", .attach = ATTACH_BOTH},
		{.escape = "@.@", .text = ".", .attach = ATTACH_BOTH},
	};

	for (size_t i = 0; text.size > 2 && scan_among(scan_byte(text, 0), "-&@") && i < COUNT_OF(escapes); i++)
		if (text.size == strlen(escapes[i].escape) && scan_starts(text, escapes[i].escape))
			return (ProseToken){.text = span_of(escapes[i].text),
			                    .attach = escapes[i].attach,
			                    .settled = escapes[i].attach};
	return (ProseToken){.text = text};
}

static void add_padding(TokenList *list)
{
	for (int i = 0; i < TOKEN_PADDING; i++)
		ARRAY_PUSH(*list, (ProseToken){.text = span_of("")});
}

/* Most tokens are ASCII words, and no rule attaches one unless it may be a second half, as in "can not". */
static bool take_plain_word(Span *rest, ProseToken *t)
{
	const size_t start = scan_byte(*rest, 0) == ' ', end = scan_past_letters(*rest, start);

	if (end == start || scan_byte(*rest, end) != ' ')
		return false;
	*t = (ProseToken){.text = span_range(*rest, start, end),
	                  .first = (CodePoint)rest->data[start],
	                  .last = (CodePoint)rest->data[end - 1],
	                  .settled = end - start > 3 || !scan_among((CodePoint)rest->data[start] | 0x20, "mnt")};
	*rest = span_skip(*rest, end);
	return true;
}

static bool take_token(Span *rest, ProseToken *t)
{
	Span text;
	size_t width = 0;

	if (!span_token(rest, &text))
		return false;
	*t = unescaped(text);
	t->first = unicode_next(t->text, &width);
	t->last = unicode_before(t->text, t->text.size);
	t->symbol = width == t->text.size && !unicode_is_word(t->first) ? t->first : 0;
	return true;
}

static TokenList read_tokens(Span tokens)
{
	TokenList list = {0};

	ARRAY_RESERVE(list, MIN(tokens.size / 4, (size_t)1024) + 2 * (size_t)TOKEN_PADDING);
	add_padding(&list);
	for (ProseToken t; take_plain_word(&tokens, &t) || take_token(&tokens, &t);)
		ARRAY_PUSH(list, t);
	add_padding(&list);
	return list;
}

/* Whether a field has symbols that French spaces in its own way, and more of its common words than of others'. */
static bool needs_french_spacing(const ProseToken *tokens, size_t count)
{
	bool spaced = false, guillemets = false;
	int lead = 0;

	for (const ProseToken *t = tokens; t < tokens + count; t++) {
		if (!t->symbol)
			continue;
		spaced |= scan_among(t->symbol, "?!:;%") || t->symbol == U'—';
		guillemets |= t->symbol == U'«' || t->symbol == U'»';
	}
	for (const ProseToken *t = tokens; (spaced || guillemets) && t < tokens + MIN(count, 60U) && lead > -2; t++) {
		if (t->symbol)
			continue;
		if (scan_listed(
			    t->text,
			    "the and of to is it you this der die das und ist nicht ich el los y por che di het een "))
			lead--;
		else if (scan_listed(t->text,
		                     "les une et est sont dans pour avec sur pas vous nous je elle ils ce cette au aux "
		                     "mais où très être été ça oui bonjour merci quoi pourquoi quel quelle voici "
		                     "voilà qu c'est n'est qu'il j'ai allez-vous est-ce ") ||
		         span_ends(t->text, "-il") || span_ends(t->text, "-elle") || span_ends(t->text, "-vous") ||
		         span_ends(t->text, "-tu"))
			lead += 2;
		else
			lead += scan_listed(t->text, "le il des du à dit ne qui tu moi toi ");
	}
	return lead >= (guillemets ? 2 : 3);
}

/* Whether a token looks like a domain's name, or like the end of a path. */
static bool has_inner_dot(Span token)
{
	const size_t dot = scan_for(token, 0, ".");

	return dot > 0 && unicode_is(unicode_at(token, dot + 1), UNICODE_LETTER);
}

static bool has_byte(const ProseToken *t, char byte)
{
	return memchr(t->text.data, byte, t->text.size);
}

static bool starts_url(const ProseToken *t)
{
	return (t[-1].symbol == ':' && span_starts(t->text, "//")) ||
	       (has_byte(t, '/') && has_inner_dot((Span){t->text.data, scan_for(t->text, 0, "/")}));
}

/* Whether a symbol after a part of a URL leads to a further part, and is not the sentence's own. */
static bool continues_url(const ProseToken *t)
{
	switch (t->symbol) {
	case '?':
	case '&':
	case ';':
		return has_byte(t + 1, '=') || (span_is(t[1].text, "amp") && t[2].symbol == ';');
	case '#':
		return token_starts_word(t + 1) || t[1].first == '/';
	case '%':
		return scan_past(t[1].text, 0, "0123456789ABCDEFabcdef") >= 2;
	case '@':
		return t[-1].last == '/' || has_inner_dot(t[1].text);
	case ':':
		return t[-1].last != '/' && (has_byte(t + 1, '/') || has_inner_dot(t[1].text)) && t[1].first != '/';
	default:
		return false;
	}
}

static void attach_urls(ProseToken *tokens, size_t count)
{
	for (ProseToken *t = tokens; t < tokens + count; t++)
		if (t[1].symbol && starts_url(t))
			for (; continues_url(t + 1); t += 2)
				token_settle(t + 1, ATTACH_BOTH);
}

/* 's, n't and the like, with either apostrophe. */
static bool is_clitic(const ProseToken *t)
{
	if (t->first == '\'')
		return scan_listed(t->text, "'s 'm 'd 'll 're 've 't ");
	if (t->first == U'’')
		return scan_listed(t->text, "’s ’m ’d ’ll ’re ’ve ’t ");
	return (t->first | 0x20) == 'n' && (t->last | 0x20) == 't' && scan_listed(t->text, "n't n’t ");
}

/* The halves of "cannot", "gonna" and the like. */
static bool is_second_half(const ProseToken *t)
{
	static const char *const halves[][2] = {{"can ", "not"}, {"gim lem ", "me"}, {"gon wan ", "na"},
	                                        {"got ", "ta"},  {"d ", "'ye"},      {"more ", "'n"}};

	if (t->text.size > 3 || !scan_among(t[-1].first | 0x20, "cdglmw"))
		return false;
	for (size_t i = 0; i < COUNT_OF(halves); i++)
		if (t->text.size == strlen(halves[i][1]) && scan_starts(t->text, halves[i][1]))
			return scan_listed(t[-1].text, halves[i][0]) && !scan_listed(t[1].text, "only ");
	return false;
}

static Attach attach_word(const ProseToken *t)
{
	if (t->first == '.' && scan_past(t->text, 0, ".") == t->text.size)
		return t[-1].first ? ATTACH_LEFT : ATTACH_RIGHT;
	if (unicode_is_superscript(t->first) && !token_ends_word(t - 1))
		return ATTACH_LEFT;
	if (span_is(t->text, "--"))
		return ATTACH_BOTH;
	if ((t->last == '\'' || t->last == U'’') &&
	    scan_listed(t->text, "l' d' j' n' s' c' m' t' qu' l’ d’ j’ n’ s’ c’ m’ t’ qu’ "))
		return ATTACH_RIGHT;
	if (scan_among(t->first, "-/") && unicode_is_word(unicode_at(t->text, 1)) &&
	    !unicode_is_digit(unicode_at(t->text, 1)) && t[-1].attach == ATTACH_LEFT &&
	    (scan_among(t[-1].last, ")%#") || unicode_is_quote(t[-1].last)))
		return ATTACH_LEFT; /* the rest of a compound: "Jaws"-like, 5%-Hürde */
	return is_clitic(t) || is_second_half(t) ? ATTACH_LEFT : ATTACH_NONE;
}

/* Whether the eyes of a smiley are at `t`: its mouth is a bracket that closes nothing. */
static bool starts_smiley(const ProseToken *t, const Context *c)
{
	const ProseToken *mouth = t + 1 + (t[1].symbol == '-');

	return (mouth->symbol == ')' && !c->brackets) || (mouth->symbol == '(' && !mouth[1].first);
}

static Attach attach_colon(ProseToken *t, const Context *c)
{
	if (starts_smiley(t, c)) {
		if (t[1].symbol == '-')
			token_settle(t + 1, ATTACH_BOTH);
		return ATTACH_RIGHT;
	}
	if (t->symbol == ':' && (span_starts(t[1].text, "//") || t[1].first == '\\' || span_is(t[-1].text, "mailto")))
		return ATTACH_BOTH;
	if (t->symbol == ':' &&
	    (span_is(t[1].text, "innen") || (span_is(t[1].text, "in") && !token_starts_word(t + 2))))
		return ATTACH_BOTH; /* German's Leser:innen */
	return c->french ? ATTACH_NONE : ATTACH_LEFT;
}

/* Stars in a row belong together, and a pair of rows marks emphasis. */
static Attach attach_star(const ProseToken *t, Context *c)
{
	enum { REACH = 12 };
	const Attach inside = t[-1].symbol == '*' ? ATTACH_LEFT : ATTACH_NONE;

	if (c->emphasis) {
		c->emphasis = t[1].symbol == '*';
		return ATTACH_LEFT;
	}
	if (t[1].symbol == '*')
		return inside;
	if (span_is(t[1].text, "innen"))
		return ATTACH_BOTH;
	for (size_t i = 2; token_starts_word(t + 1) && !unicode_is_digit(t[1].first) && i < REACH && t[i].first; i++)
		c->emphasis |= t[i].symbol == '*';
	return c->emphasis ? inside | ATTACH_RIGHT : inside;
}

static bool is_footnote(const ProseToken *t)
{
	const bool after_stop =
		scan_among(t[-1].last, ".,;?!]") || (unicode_is_quote(t[-1].last) && t[-1].attach == ATTACH_LEFT);

	return after_stop &&
	       ((t[2].symbol == ']' && (scan_number(t[1].text) >= 0 || (t[1].text.size == 1 && t[1].first > 'Z'))) ||
	        (t[3].symbol == ']' && (span_is(t[2].text, "needed") || span_is(t[1].text, "note"))));
}

/* English closes up an em dash, French and Russian space it, and Spanish sets it against the speech that it opens. */
static Attach attach_em_dash(const ProseToken *t, const Context *c)
{
	if (c->french || unicode_is_cyrillic(t[1].first) || unicode_is_cyrillic(t[-1].last))
		return ATTACH_NONE;
	if (c->spanish)
		return scan_among(t[1].symbol, ".,;:") ? ATTACH_LEFT : ATTACH_RIGHT;
	return ATTACH_BOTH;
}

static Attach attach_hash(ProseToken *t)
{
	if (t[-1].text.size == 1 && scan_among(t[-1].first, "ACDFGcf") && !unicode_is_digit(t[1].first))
		return ATTACH_LEFT; /* the language C#, and the note F# */
	if (t[2].symbol == '#' && unicode_is(t[1].last, UNICODE_UPPER) && t[1].text.size > 2)
		token_settle(t + 2, ATTACH_LEFT); /* a placeholder: #NAME# */
	if (t[1].symbol == '#')
		return ATTACH_RIGHT;
	return token_starts_word(t + 1) && t[-1].symbol != '#' ? ATTACH_RIGHT : ATTACH_NONE;
}

static Attach attach_dollar(const ProseToken *t)
{
	if (t[1].symbol == '$' || t[1].symbol == '(' || t[1].symbol == '{')
		return ATTACH_RIGHT;
	if (!token_starts_word(t + 1) && (t[1].first != '.' || t[1].symbol))
		return ATTACH_NONE;
	if (!unicode_is_digit(t[1].first) && unicode_is_digit(t[-1].last))
		return ATTACH_NONE;
	const bool country = span_is(t[-1].text, "US") ||
	                     (unicode_is(t[-1].last, UNICODE_UPPER) && scan_listed(t[-1].text, "au ca hk nz r c "));

	return country || t[-1].last == '-' ? ATTACH_BOTH : ATTACH_RIGHT;
}

/* Angle brackets come in close pairs, as in <unk> and <bo@example.org>; one on its own compares. */
static Attach attach_less_than(ProseToken *t)
{
	enum { REACH = 8 };

	for (size_t i = 2; i < REACH && t[i - 1].first && !unicode_is_digit(t[1].first); i++) {
		if (t[i].symbol == '>') {
			token_settle(t + i, ATTACH_LEFT);
			return ATTACH_RIGHT;
		}
	}
	return t[1].first == '=' || t[1].first == '-' || t[1].symbol == '<' || (span_is(t[1].text, "3") && !t[2].first)
	               ? ATTACH_RIGHT
	               : ATTACH_NONE;
}

static Attach attach_ampersand(const ProseToken *t)
{
	if (t[2].symbol == ';' && scan_listed(t[1].text, "amp lt gt quot nbsp "))
		return ATTACH_RIGHT;
	/* R&D and AT&T, but Tom & Jerry */
	if (t[-1].text.size <= 2 && t[1].text.size == 1 && token_starts_word(t + 1))
		return ATTACH_BOTH;
	return t[1].symbol == '&' ? ATTACH_RIGHT : ATTACH_NONE;
}

/* Whether an opening bracket belongs to the word before it: friend(s), f(x), main(), 501(c)(3). */
static bool is_suffix_bracket(const ProseToken *t)
{
	if (!token_ends_word(t - 1) && t[-1].symbol != ')')
		return false;
	if (t[1].symbol == ')')
		return true;
	if (t[2].symbol != ')')
		return false;
	const bool letter = t[1].text.size == 1 && unicode_is(t[1].first, UNICODE_LOWER);

	return scan_listed(t[1].text, "s es en ") ||
	       (t[-1].symbol == ')' && t[-3].symbol == '(' && t[1].text.size == 1) ||
	       (letter && (unicode_is_digit(t[-1].last) || t[-1].text.size == 1));
}

static Attach attach_symbol(ProseToken *t, Context *c)
{
	switch (t->symbol) {
	case '(':
		c->brackets++;
		return is_suffix_bracket(t) ? ATTACH_BOTH : ATTACH_RIGHT;
	case ')':
		c->brackets -= c->brackets > 0;
		return ATTACH_LEFT;
	case '[':
		return is_footnote(t) ? ATTACH_BOTH : ATTACH_RIGHT;
	case ':':
	case ';':
		return attach_colon(t, c);
	case '?':
	case '!':
	case '%':
		return c->french && !scan_among(t[-1].symbol, "?!") ? ATTACH_NONE : ATTACH_LEFT;
	case '@':
		return token_ends_word(t - 1) && has_inner_dot(t[1].text) ? ATTACH_BOTH : ATTACH_RIGHT;
	case '&':
		return attach_ampersand(t);
	case '<':
		return attach_less_than(t);
	case '>':
		return (scan_among(t[-1].symbol, "-=>") ? ATTACH_LEFT : ATTACH_NONE) |
		       (t[1].symbol == '=' ? ATTACH_RIGHT : ATTACH_NONE);
	case '*':
		return attach_star(t, c);
	case '$':
		return attach_dollar(t);
	case '#':
		return attach_hash(t);
	case U'—':
		return attach_em_dash(t, c);
	case U'–':
		return unicode_is_digit(t[1].first) && unicode_is_digit(t[-1].last) ? ATTACH_BOTH : ATTACH_NONE;
	default:
		if (scan_among(t->symbol, ".,]}") || unicode_is_sure_stop(t->symbol) || t->symbol == U'،' ||
		    unicode_is_superscript(t->symbol))
			return ATTACH_LEFT;
		return t->symbol == '{' || t->symbol == U'¿' || t->symbol == U'¡' ? ATTACH_RIGHT : ATTACH_NONE;
	}
}

/* Thai and its neighbours have no spaces between words either, but a space in them parts clauses. */
static bool is_chinese_or_japanese(CodePoint c)
{
	return c > 0x3000 && unicode_is_unspaced(c);
}

/* Whether a Chinese or Japanese character takes no space between it and this neighbour. It keeps one beside a word or
 * a sign of another script, unless it is punctuation itself.
 */
static bool needs_no_space(CodePoint c, CodePoint neighbour)
{
	return is_chinese_or_japanese(c) &&
	       (!unicode_is_word(c) || is_chinese_or_japanese(neighbour) || unicode_is_quote(neighbour) ||
	        scan_among(neighbour, ",:;?!") || neighbour == U'…');
}

static bool has_space_before(const ProseToken *t)
{
	if (!t[-1].first || t[-1].attach & ATTACH_RIGHT || t->attach & ATTACH_LEFT)
		return false;
	return (t[-1].last | t->first) < 0x80 ||
	       (!needs_no_space(t[-1].last, t->first) && !needs_no_space(t->first, t[-1].last));
}

static bool has_text(Span text, const char *part)
{
	return !scan_ascii(text) && memmem(text.data, text.size, part, strlen(part));
}

void detokenize(Buffer *out, Span tokens)
{
	const TokenList list = read_tokens(tokens);
	ProseToken *const first = list.at + TOKEN_PADDING, *const end = list.at + list.count - TOKEN_PADDING;
	const size_t count = (size_t)(end - first);
	Context context = {.french = needs_french_spacing(first, count),
	                   .spanish = has_text(tokens, "¿") || has_text(tokens, "¡")};

	attach_urls(first, count);
	quotes_attach(first, count, context.french);
	for (ProseToken *t = first; t < end; t++) {
		if (!t->settled)
			t->attach = t->symbol ? attach_symbol(t, &context) : attach_word(t);
		if (has_space_before(t))
			buffer_put(out, ' ');
		buffer_add(out, t->text);
	}
	free(list.at);
}
