#include "text/quotes.h"

enum { REACH = 120 }; /* tokens within which a partner is looked for, so that the time stays linear */

/* The quote that opened the quotation of each kind that is still open, or 0. The Treebank's count as ". */
typedef struct {
	CodePoint single, doubled, angled;
	bool single_seen; /* a single quote has opened before, so the field did not start inside a quotation */
	bool inward;      /* the field's guillemets point inwards, as in German's »Ja« */
} OpenQuotes;

static bool is_treebank_close(const ProseToken *t)
{
	return span_is(t->text, "''");
}

static bool is_double(const ProseToken *t)
{
	return t->symbol == '"' || (t->symbol >= U'“' && t->symbol <= U'„') || span_is(t->text, "``") ||
	       is_treebank_close(t);
}

static bool is_single(const ProseToken *t)
{
	return t->symbol == '\'' || t->symbol == U'‘' || t->symbol == U'’';
}

static bool is_angled(const ProseToken *t)
{
	return t->symbol == U'«' || t->symbol == U'»';
}

/* Whether no quotation can start with the token, so that a quote before it closes. */
static bool cannot_start(const ProseToken *t)
{
	return !t->first || scan_among(t->symbol, ".,;:?!)]}");
}

/* Whether no quotation can end with the token, so that a quote after it opens. */
static bool cannot_end(const ProseToken *t)
{
	return !t->first || scan_among(t->symbol, ":([{") || (t->settled && t->attach == ATTACH_RIGHT);
}

/* Whether the quote stands between speech and who spoke it: go , ' said he. */
static bool ends_speech(const ProseToken *t)
{
	return (t[-1].symbol == ',' || unicode_is_stop(t[-1].last)) && unicode_is(t[1].first, UNICODE_LOWER);
}

static const ProseToken *find_next(const ProseToken *t, bool (*is_wanted)(const ProseToken *))
{
	for (size_t i = 1; i < REACH && t[i].first; i++)
		if (is_wanted(t + i))
			return t + i;
	return NULL;
}

/* Whether a word is one that is written with an apostrophe before it: 'em, '90s. */
static bool is_elided(Span word)
{
	return scan_listed(word, "em til till cause tis twas bout ") ||
	       (scan_past(word, 0, "0123456789") == 2 && (word.size == 2 || span_is(span_skip(word, 2), "s")));
}

/* Whether an apostrophe may follow the word: hens', goin'. */
static bool takes_apostrophe(const ProseToken *t)
{
	return t->last == 's' || (t->text.size > 4 && span_ends(t->text, "in"));
}

/* Whether a curly apostrophe, at which the Treebank's rules split a word, had letters on both sides. */
static bool is_inside_word(const ProseToken *t, const OpenQuotes *open)
{
	if (!token_ends_word(t - 1) || !token_starts_word(t + 1))
		return false;
	if (scan_listed(t[1].text, "s t m d ll re ve clock am n "))
		return true;
	if (open->single)
		return t[-1].text.size == 1 && !scan_among(t[-1].first, "aI") && !unicode_is_digit(t[-1].first);
	if (takes_apostrophe(t - 1))
		return t[-1].text.size == 1;
	return !unicode_is_digit(t[-1].last) && !is_elided(t[1].text) && !scan_listed(t[-1].text, "po ol ");
}

static bool may_close_single(const ProseToken *t)
{
	return is_single(t) && !cannot_end(t - 1) && !is_elided(t[1].text);
}

/* Whether the single quotes that follow do not pair off among themselves. */
static bool has_spare_single(const ProseToken *t)
{
	bool spare = false;

	for (size_t i = 1; i < REACH && t[i].first; i++)
		spare ^= may_close_single(t + i);
	return spare;
}

/* A straight single quote opens a quotation, closes one, or is an apostrophe or the sign for feet. */
static Attach straight_single(const ProseToken *t, OpenQuotes *open)
{
	const ProseToken *partner = find_next(t, may_close_single);
	const bool surely_paired = partner && (!token_starts_word(partner + 1) || ends_speech(partner));
	bool opens;

	if (cannot_start(t + 1) || is_treebank_close(t + 1))
		opens = false;
	else if (cannot_end(t - 1))
		opens = true;
	else if (open->single && takes_apostrophe(t - 1) && token_starts_word(t + 1) && surely_paired &&
	         !token_ends_word(partner - 1))
		return ATTACH_LEFT; /* a possessive inside the quotation */
	else if (open->single)
		opens = t[-1].symbol == ',' && !ends_speech(t) && surely_paired && t[1].text.size &&
		        unicode_is(t[1].first, UNICODE_UPPER);
	else if (is_elided(t[1].text) && !surely_paired)
		return ATTACH_RIGHT;
	else if (unicode_is_digit(t[-1].last))
		opens = partner && !unicode_is_digit(partner[-1].last) && surely_paired;
	else if (takes_apostrophe(t - 1))
		opens = token_starts_word(t + 1) &&
		        (surely_paired || (partner && has_spare_single(t) && !takes_apostrophe(partner - 1)));
	else if (ends_speech(t))
		opens = t[-1].symbol == ',' && (open->single_seen || (partner && partner[-1].symbol != ',' &&
		                                                      !scan_listed(t[1].text, "said he she ")));
	else
		opens = token_starts_word(t + 1) && (partner || !scan_listed(t[-1].text, "l d qu ol o "));
	open->single = opens && (partner || !is_elided(t[1].text)) ? '\'' : 0;
	open->single_seen |= opens;
	if (!opens && token_starts_word(t + 1) && scan_listed(t[-1].text, "l d qu ") && !partner)
		return ATTACH_BOTH;
	return opens ? ATTACH_RIGHT : ATTACH_LEFT;
}

static Attach single_quote(const ProseToken *t, OpenQuotes *open)
{
	if (span_is(t[-1].text, "'n"))
		return ATTACH_LEFT; /* rock 'n' roll */
	if (t->symbol == '\'')
		return straight_single(t, open);
	if (t->symbol == U'’' && is_inside_word(t, open))
		return ATTACH_BOTH;
	if (t->symbol == U'’' && !open->single && is_elided(t[1].text))
		return ATTACH_RIGHT;
	const bool opens = t->symbol == U'‘' && open->single != U'‚' && !cannot_start(t + 1);

	open->single = opens ? t->symbol : 0;
	return opens ? ATTACH_RIGHT : ATTACH_LEFT;
}

static bool is_backtick(const ProseToken *t)
{
	return t->symbol == '`';
}

/* A backtick stands around code, opens the Treebank's single quotes, or is typed for an apostrophe. */
static Attach backtick(ProseToken *t, OpenQuotes *open)
{
	if (token_ends_word(t - 1) && scan_listed(t[1].text, "s t m d ll re ve "))
		return ATTACH_BOTH;
	const ProseToken *partner = find_next(t, is_backtick), *closer = find_next(t, may_close_single);

	if (partner && !(closer && closer < partner))
		token_settle(t + (partner - t), ATTACH_LEFT);
	else
		open->single = '`';
	return ATTACH_RIGHT;
}

/* For a quote that usually closes, where nothing is open: it opens if it comes first, or has a twin to close it. */
static bool opens_after_all(const ProseToken *t, bool (*is_same_kind)(const ProseToken *))
{
	if (cannot_start(t + 1) || cannot_end(t - 1))
		return !cannot_start(t + 1);
	const ProseToken *partner = find_next(t, is_same_kind);

	if (!partner || ends_speech(t) || (unicode_is_digit(t[-1].last) && unicode_is_digit(partner[-1].last)))
		return false;
	return t->symbol == U'»' ? partner->symbol == U'«' : span_equal(partner->text, t->text);
}

static bool opens_double(const ProseToken *t, CodePoint open)
{
	if (t->symbol == U'„')
		return true;
	if (span_is(t->text, "``"))
		return t[1].first && !(open && cannot_start(t + 1));
	if (t->symbol == U'“') { /* which closes in German */
		const ProseToken *partner = find_next(t, is_double);
		const bool english = partner && partner->symbol == U'”';

		return !cannot_start(t + 1) && (english || (open != U'„' && !ends_speech(t)));
	}
	if (open)
		return false;
	if (t->symbol == '"' && !cannot_start(t + 1) && !ends_speech(t) && !unicode_is_digit(t[-1].last))
		return true;
	return opens_after_all(t, is_double);
}

static bool opens_angled(const ProseToken *t, const OpenQuotes *open)
{
	if (t->symbol == U'»')
		return !open->angled && (open->inward ? !cannot_start(t + 1) : opens_after_all(t, is_angled));
	const ProseToken *partner = find_next(t, is_angled);

	return open->angled != U'»' && !cannot_start(t + 1) &&
	       (!ends_speech(t) || (partner && partner->symbol == U'»'));
}

void quotes_attach(ProseToken *tokens, size_t count, bool french)
{
	OpenQuotes open = {0};

	for (ProseToken *t = tokens; t < tokens + count; t++) {
		if (t->first == U'‚') /* the Treebank's rules leave it on its word */
			open.single = t->first;
		if (t->settled || !(unicode_is_quote(t->first) || t->first == '`'))
			continue;
		if (is_single(t)) {
			token_settle(t, single_quote(t, &open));
		} else if (is_backtick(t)) {
			token_settle(t, backtick(t, &open));
		} else if (is_double(t)) {
			const bool opens = opens_double(t, open.doubled);

			open.doubled = !opens ? 0 : t->symbol ? t->symbol : '"';
			token_settle(t, opens ? ATTACH_RIGHT : ATTACH_LEFT);
			if (!t->symbol)
				t->text = span_of("\"");
		} else if (is_angled(t)) {
			const bool opens = opens_angled(t, &open);

			open.inward |= opens && t->symbol == U'»';
			open.angled = opens ? t->symbol : 0;
			token_settle(t, french ? ATTACH_NONE : opens ? ATTACH_RIGHT : ATTACH_LEFT);
		}
	}
}
