/* A tokenizer rewrites the text, pass by pass, until plain spaces separate its words. */
#include "metric/tokenize.h"

#include "base/unicode.h"
#include "text/code.h"
#include "text/words.h"

struct MetricTokenizer {
	Tokenization tok;
	TokenizeSettings settings;
	Buffer drafts[2]; /* passes write to each in turn */
	int latest;
	Buffer composed;
	WordTokenizer nltk;
};

MetricTokenizer *metric_tokenizer_new(Tokenization tok, TokenizeSettings settings)
{
	MetricTokenizer *c = NEW(MetricTokenizer, 1);

	c->tok = tok;
	c->settings = settings;
	c->nltk.punkt = settings.punkt;
	return c;
}

/* An empty buffer with capacity for `size` bytes. It is not the one that the last pass wrote. */
static Buffer *next_draft(MetricTokenizer *c, size_t size)
{
	Buffer *draft = &c->drafts[c->latest ^= 1];

	draft->count = 0;
	ARRAY_RESERVE(*draft, size);
	return draft;
}

static Span apply_case(MetricTokenizer *c, Span text)
{
	if (tokenize_keeps_case(c))
		return text;
	Buffer *out = next_draft(c, text.size);

	unicode_lower(out, text);
	return buffer_span(out);
}

static bool is_ascii(Span text)
{
	unsigned char all = 0;

	for (size_t i = 0; i < text.size; i++)
		all |= (unsigned char)text.data[i];
	return all < 0x80;
}

static Span compose_accents(MetricTokenizer *c, Span text)
{
	return c->tok == TOKENIZE_ROUGE && !c->settings.ascii ? unicode_compose(&c->composed, text) : text;
}

bool script_is_unspaced(uint32_t character)
{
	static const struct {
		CodePoint first, last;
	} scripts[] = {
		{0xe00, 0xeff},     /* Thai and Lao */
		{0x1000, 0x109f},   /* Myanmar */
		{0x1780, 0x17ff},   /* Khmer */
		{0x3040, 0x30ff},   /* kana */
		{0x3400, 0x9fff},   /* ideographs */
		{0xf900, 0xfaff},   /* compatibility ideographs */
		{0xff66, 0xff9f},   /* half-width kana */
		{0x20000, 0x3ffff}, /* rare ideographs */
	};

	for (size_t i = 0; i < COUNT_OF(scripts) && character >= scripts[i].first; i++)
		if (character <= scripts[i].last)
			return true;
	return false;
}

typedef enum { GAP, INSIDE_WORD, ALONE, ATTACHED /* to the character before it */ } Role;

static Role role_beyond_ascii(const MetricTokenizer *c, CodePoint character)
{
	if (c->tok != TOKENIZE_ROUGE)
		return unicode_is_space(character) ? GAP : c->tok == TOKENIZE_CODE ? ALONE : INSIDE_WORD;
	if (c->settings.ascii)
		return GAP;
	if (unicode_is(character, UNICODE_LETTER | UNICODE_NUMBER))
		return script_is_unspaced(character) ? ALONE : INSIDE_WORD;
	return unicode_is(character, UNICODE_MARK) ? ATTACHED : GAP;
}

/* Settles the characters outside ASCII, so that later passes can take their bytes for parts of words. */
static Span space_beyond_ascii(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 2 * text.size + 1);
	Role last = GAP;

	for (size_t at = 0; at < text.size;) {
		size_t start = at;
		const CodePoint character = unicode_next(text, &at);
		Role role = character >= 0x80 ? role_beyond_ascii(c, character) : INSIDE_WORD;

		if (role == ATTACHED && (last == GAP || !unicode_is(unicode_before(text, start), ~0U)))
			role = GAP; /* such as the variation selector of an emoji */
		if (role == GAP || role == ALONE || (role == INSIDE_WORD && last == ALONE))
			out->at[out->count++] = ' ';
		while (role != GAP && start < at)
			out->at[out->count++] = text.data[start++];
		if (role != ATTACHED)
			last = role;
	}
	return buffer_span(out);
}

/* These take a byte and do not branch, so that loops over them become vector code. */
static inline bool in_range(unsigned char byte, char first, char last)
{
	return (unsigned char)(byte - first) <= (unsigned char)(last - first);
}

static inline bool is_digit(unsigned char byte)
{
	return in_range(byte, '0', '9');
}

static inline bool is_word_byte(unsigned char byte)
{
	return (int)in_range(byte | 0x20, 'a', 'z') | is_digit(byte) | (byte >= 0x80);
}

static inline char plain_space(unsigned char byte)
{
	return (char)(((int)in_range(byte, '\t', '\r') | in_range(byte, 0x1c, 0x1f)) ? ' ' : byte);
}

static inline char word_byte_or_space(unsigned char byte)
{
	return (char)(is_word_byte(byte) ? byte : ' ');
}

static inline Buffer *map_bytes(MetricTokenizer *c, Span text, char (*map)(unsigned char))
{
	Buffer *out = next_draft(c, text.size);
	char *restrict to = out->at;

	for (size_t i = 0; i < text.size; i++)
		to[i] = map((unsigned char)text.data[i]);
	out->count = text.size;
	return out;
}

static char *put_alone(char *to, char byte)
{
	return mempcpy(to, (char[]){' ', byte, ' '}, 3);
}

static Span replace_all(MetricTokenizer *c, Span text, const char *old, const char *new)
{
	Buffer *out = next_draft(c, text.size);

	for (const char *found; (found = memmem(text.data, text.size, old, strlen(old)));) {
		buffer_add(out, (Span){text.data, (size_t)(found - text.data)});
		buffer_add(out, span_of(new));
		text = span_skip(text, (size_t)(found - text.data) + strlen(old));
	}
	buffer_add(out, text);
	return buffer_span(out);
}

/* In mteval's order, so "&amp;lt;" becomes "<" while "&amp;quot;" becomes "&quot;". */
static Span drop_markup(MetricTokenizer *c, Span text)
{
	static const char *const entities[][2] = {{"&quot;", "\""}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}};

	if (memchr(text.data, '<', text.size))
		text = replace_all(c, text, "<skipped>", "");
	for (size_t i = 0; i < COUNT_OF(entities) && memchr(text.data, '&', text.size); i++)
		text = replace_all(c, text, entities[i][0], entities[i][1]);
	return text;
}

/* Punctuation stands alone, but for apostrophes, hyphens after anything but a digit, and points and commas inside
 * numbers. mteval's pattern for a point takes the character before it, which it then cannot take for the next point:
 * "a..5" gives "a . .5".
 */
static Buffer *space_13a(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 3 * text.size);
	char *to = out->at;
	size_t taken = SIZE_MAX; /* the place after the last point that the pattern took */

	for (size_t i = 0; i < text.size; i++) {
		const unsigned char byte = (unsigned char)text.data[i];

		if (is_word_byte(byte) | (byte == ' ')) {
			*to++ = (char)byte;
			continue;
		}
		const bool after_digit = i > 0 && is_digit((unsigned char)text.data[i - 1]);
		bool alone = byte == '-' ? after_digit : in_range(byte, '!', '~') && byte != '\'';

		if (byte == '.' || byte == ',') {
			if (!after_digit && taken != i)
				taken = i + 1;
			else
				alone = i + 1 == text.size || !is_digit((unsigned char)text.data[i + 1]);
		}
		if (alone)
			to = put_alone(to, (char)byte);
		else
			*to++ = plain_space(byte);
	}
	out->count = (size_t)(to - out->at);
	return out;
}

/* Whether every token is a name, one character, or starts with a backslash, as tok's code style writes them. */
static bool is_code_tokens(Span text)
{
	for (Span token; span_token(&text, &token);)
		for (size_t i = 0; token.size > 1 && token.data[0] != '\\' && i < token.size; i++)
			if (!is_word_byte((unsigned char)token.data[i]) && token.data[i] != '_')
				return false;
	return true;
}

/* That style spells out white space, as in \s, and those spellings are no part of the code. */
static Span restore_code(MetricTokenizer *c, Span text)
{
	if (c->tok != TOKENIZE_CODE || !memchr(text.data, '\\', text.size) || !is_code_tokens(text))
		return text;
	Buffer *out = next_draft(c, text.size);

	code_detokenize(out, text);
	return buffer_span(out);
}

/* Identifiers are split where a capital follows a small letter, all else stands alone, and quote marks are alike. */
static Buffer *space_code(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 3 * text.size);
	char *to = out->at;

	for (size_t i = 0; i < text.size; i++) {
		const unsigned char byte = (unsigned char)text.data[i];

		if (i > 0 && in_range(byte, 'A', 'Z') && in_range((unsigned char)text.data[i - 1], 'a', 'z'))
			*to++ = ' ';
		if (is_word_byte(byte) || byte == '_')
			*to++ = (char)byte;
		else
			to = put_alone(to, byte == '"' || byte == '\'' ? '`' : plain_space(byte));
	}
	out->count = (size_t)(to - out->at);
	return out;
}

static Buffer *space_words(MetricTokenizer *c, Span text)
{
	text = restore_code(c, text);
	if (!is_ascii(text))
		text = space_beyond_ascii(c, compose_accents(c, text));
	switch (c->tok) {
	case TOKENIZE_13A:
		return space_13a(c, drop_markup(c, text));
	case TOKENIZE_CODE:
		return space_code(c, text);
	case TOKENIZE_ROUGE:
		return map_bytes(c, text, word_byte_or_space);
	default:
		return map_bytes(c, text, plain_space);
	}
}

static Buffer *space_as_tok(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, text.size);

	words_tokenize(&c->nltk, text, out);
	return out;
}

/* rouge-score leaves words of up to three letters alone. */
static void stem_longer_words(Lexicon *lexicon, Id *ids, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const Id stem = lexicon_stem(lexicon, ids[i]);

		ids[i] = lexicon->lexemes.at[ids[i]].brief ? ids[i] : stem;
	}
}

void metric_tokenize(MetricTokenizer *c, Span text, Lexicon *lexicon, IdList *ids)
{
	const size_t first = ids->count;

	if (c->tok == TOKENIZE_NLTK)
		lexicon_add_words(lexicon, space_as_tok(c, text), ids);
	else if (c->tok == TOKENIZE_CHARACTERS)
		lexicon_add_characters(lexicon, apply_case(c, text), ids);
	else
		lexicon_add_words(lexicon, space_words(c, apply_case(c, text)), ids);
	if (c->tok == TOKENIZE_ROUGE && c->settings.stem)
		stem_longer_words(lexicon, ids->at + first, ids->count - first);
}

bool tokenize_keeps_case(const MetricTokenizer *c)
{
	return !c->settings.lowercase && c->tok != TOKENIZE_LOWER_SPACES && c->tok != TOKENIZE_ROUGE &&
	       c->tok != TOKENIZE_NLTK;
}

void metric_tokenizer_describe(const MetricTokenizer *c, Buffer *signature)
{
	static const char *const names[TOKENIZE_COUNT] = {
		[TOKENIZE_SPACES] = "space", [TOKENIZE_LOWER_SPACES] = "space", [TOKENIZE_CHARACTERS] = "char",
		[TOKENIZE_13A] = "13a",      [TOKENIZE_CODE] = "conala",        [TOKENIZE_ROUGE] = "unicode",
		[TOKENIZE_NLTK] = "nltk",
	};
	const char *name = c->tok == TOKENIZE_ROUGE && c->settings.ascii ? "ascii" : names[c->tok];

	buffer_printf(signature, "|tok:%s|case:%s", name, tokenize_keeps_case(c) ? "mixed" : "lower");
	if (c->tok == TOKENIZE_ROUGE)
		buffer_printf(signature, "|stem:%s", c->settings.stem ? "porter" : "no");
	if (c->tok == TOKENIZE_NLTK)
		buffer_printf(signature, "|sentences:%s", c->settings.punkt ? "punkt" : "built-in");
}

void metric_tokenizer_free(MetricTokenizer *c)
{
	free(c->drafts[0].at);
	free(c->drafts[1].at);
	free(c->composed.at);
	words_free(&c->nltk);
	free(c);
}
