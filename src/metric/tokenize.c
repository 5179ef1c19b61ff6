/* A tokenizer rewrites the text, pass by pass, until plain spaces separate its words. */
#include "metric/tokenize.h"

#include <utf8proc.h>

#include "metric/coco_tokens.h"
#include "metric/script.h"
#include "text/code.h"
#include "text/words.h"

const char *const bleu_tokenizer_names[] = {"13a", "intl", "zh", "char", "none", NULL};

struct MetricTokenizer {
	Tokenization tok;
	TokenizeSettings settings;
	Buffer drafts[2]; /* passes write to each in turn */
	int latest;
	Buffer composed;
	WordTokenizer nltk;
	CocoTokenizer *coco; /* NULL unless it is in use */
};

MetricTokenizer *metric_tokenizer_new(Tokenization tok, TokenizeSettings settings)
{
	MetricTokenizer *c = NEW(MetricTokenizer, 1);

	c->tok = tok;
	c->settings = settings;
	c->settings.split_unspaced &=
		tok == TOKENIZE_SPACES || tok == TOKENIZE_LOWER_SPACES || tok == TOKENIZE_COCO || tok == TOKENIZE_NLTK;
	c->nltk.punkt = settings.punkt;
	c->coco = tok == TOKENIZE_COCO && settings.coco ? coco_tokenizer_new() : NULL;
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

/* mteval's lower case leaves all but A to Z alone. */
static bool lowers_only_ascii(const MetricTokenizer *c)
{
	return c->tok == TOKENIZE_NIST && !c->settings.lowercase && !c->settings.keep_case;
}

static Span apply_case(MetricTokenizer *c, Span text)
{
	if (tokenize_keeps_case(c))
		return text;
	Buffer *out = next_draft(c, text.size);

	if (lowers_only_ascii(c))
		for (; out->count < text.size; out->count++)
			out->at[out->count] = scan_lower((unsigned char)text.data[out->count]);
	else
		unicode_lower(out, text);
	return buffer_span(out);
}

static bool follows_bleu(const MetricTokenizer *c)
{
	return c->tok == TOKENIZE_BLEU || c->tok == TOKENIZE_NIST;
}

static bool is_bleu(const MetricTokenizer *c, BleuTokenizer which)
{
	return follows_bleu(c) && c->settings.bleu == (int)which;
}

typedef enum { GAP, INSIDE_WORD, ALONE, ATTACHED /* to the character before it */ } Role;

static Role role_beyond_ascii(const MetricTokenizer *c, CodePoint character)
{
	const bool rouge = c->tok == TOKENIZE_ROUGE;

	if (unicode_is_space(character) || (rouge && c->settings.ascii))
		return GAP;
	if (is_bleu(c, BLEU_ZH))
		return script_is_zh_token(character) ? ALONE : INSIDE_WORD;
	if (!rouge && !c->settings.split_unspaced)
		return c->tok == TOKENIZE_CODE ? ALONE : INSIDE_WORD;
	if (unicode_is(character, UNICODE_LETTER | UNICODE_NUMBER))
		return script_is_unspaced(character) && c->settings.bleu != BLEU_NONE ? ALONE : INSIDE_WORD;
	return unicode_is(character, UNICODE_MARK) ? ATTACHED : rouge ? GAP : ALONE;
}

typedef unsigned char Block __attribute__((vector_size(16)));

/* How many of the block's bytes come before the first that `marked` has as 0xff. */
static inline size_t bytes_before(Block marked)
{
	uint64_t halves[2];

	memcpy(halves, &marked, sizeof halves);
	return halves[0]   ? (size_t)__builtin_ctzll(halves[0]) / 8
	       : halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8
	                   : 16;
}

/* Copies bytes from `*at` to `to`, a block at a time, up to the first that `marks` or the text's last few. It returns
 * their end, past which it may write a block's worth.
 */
static inline char *copy_until(char *to, Span text, size_t *at, Block (*marks)(Block))
{
	for (size_t run = sizeof(Block); run == sizeof(Block) && text.size - *at > sizeof(Block);
	     *at += run, to += run) {
		Block block;

		memcpy(&block, text.data + *at, sizeof block);
		memcpy(to, &block, sizeof block);
		run = bytes_before(marks(block));
	}
	return to;
}

static inline Block marks_beyond_ascii(Block block)
{
	return (Block)(block >= 0x80);
}

static inline Block marks_punctuation(Block block)
{
	return (Block) ~(((block | 0x20) - 'a' < 26) | (block - '0' < 10) | (block >= 0x80) | (block == ' '));
}

/* Settles the characters outside ASCII, so that later passes can take their bytes for parts of words. */
static Span space_beyond_ascii(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 2 * text.size + 1);
	Role last = GAP;

	for (size_t at = 0; at < text.size;) {
		if (last == INSIDE_WORD && (unsigned char)text.data[at] < 0x80)
			out->count =
				(size_t)(copy_until(out->at + out->count, text, &at, marks_beyond_ascii) - out->at);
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
 * "a..5" gives "a . .5". 13a has a space at each end of the text and zh has not, so zh keeps ".5" and "5." whole there.
 */
static Buffer *space_13a(MetricTokenizer *c, Span text, bool padded)
{
	Buffer *out = next_draft(c, 3 * text.size);
	char *to = out->at;
	size_t taken = padded ? SIZE_MAX : 0; /* the place after the last point that the pattern took */

	for (size_t i = 0; i < text.size; i++) {
		to = copy_until(to, text, &i, marks_punctuation);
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
				alone = i + 1 == text.size ? padded : !is_digit((unsigned char)text.data[i + 1]);
		}
		if (alone)
			to = put_alone(to, (char)byte);
		else
			*to++ = plain_space(byte);
	}
	out->count = (size_t)(to - out->at);
	return out;
}

/* The first letter of the character's Unicode category: P for punctuation, S for a symbol, N for a number. */
static char category(CodePoint character)
{
	return utf8proc_category_string((utf8proc_int32_t)character)[0];
}

/* mteval-v14's rule. Symbols stand alone, and punctuation is treated as zh treats a point. */
static Buffer *space_intl(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 3 * text.size);
	bool may_take = false; /* the character before is no number, and the pattern has not taken it */

	for (size_t at = 0; at < text.size;) {
		const size_t start = at;
		const CodePoint character = unicode_next(text, &at);
		const char kind = category(character);
		const bool taken = kind == 'P' && may_take;
		const bool alone = kind == 'S' || taken ||
		                   (kind == 'P' && at < text.size && category(unicode_at(text, at)) != 'N');

		if (alone)
			buffer_put(out, ' ');
		buffer_add(out, unicode_is_space(character) ? span_of(" ") : span_range(text, start, at));
		if (alone)
			buffer_put(out, ' ');
		may_take = kind != 'N' && !taken;
	}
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

static bool is_punctuation(char byte)
{
	return in_range((unsigned char)byte, '!', '~') && !is_word_byte((unsigned char)byte);
}

/* The text's words are parted by plain spaces. */
static Buffer *space_chrf_words(MetricTokenizer *c, Span text)
{
	Buffer *out = next_draft(c, 2 * text.size + 2);
	char *to = out->at;

	for (Span word; span_field(&text, ' ', &word);) {
		const size_t cut = word.size < 2                              ? 0
		                   : is_punctuation(word.data[word.size - 1]) ? word.size - 1
		                                                              : is_punctuation(word.data[0]);

		if (cut) {
			to = mempcpy(to, word.data, cut);
			*to++ = ' ';
		}
		to = mempcpy(to, word.data + cut, word.size - cut);
		*to++ = ' ';
	}
	out->count = (size_t)(to - out->at);
	return out;
}

static Span strip_end(Span text)
{
	const Span stripped = unicode_strip(text);

	return (Span){text.data, stripped.size ? (size_t)(stripped.data - text.data) + stripped.size : 0};
}

static Buffer *space_words(MetricTokenizer *c, Span text)
{
	if (is_bleu(c, BLEU_INTL))
		return space_intl(c, strip_end(text));
	text = is_bleu(c, BLEU_ZH) ? unicode_strip(text) : restore_code(c, text);
	if (!script_is_ascii(text))
		text = space_beyond_ascii(
			c, c->tok == TOKENIZE_ROUGE && !c->settings.ascii ? unicode_compose(&c->composed, text) : text);
	if (is_bleu(c, BLEU_13A))
		return space_13a(c, drop_markup(c, text), true);
	if (is_bleu(c, BLEU_ZH))
		return space_13a(c, text, false);
	if (c->tok == TOKENIZE_CODE)
		return space_code(c, text);
	if (c->tok == TOKENIZE_CHRF_WORDS)
		return space_chrf_words(c, buffer_span(map_bytes(c, text, plain_space)));
	return c->tok == TOKENIZE_ROUGE ? map_bytes(c, text, word_byte_or_space) : map_bytes(c, text, plain_space);
}

/* These two tokenizers need the capitals, and make the lower case themselves. */
static Buffer *space_treebank(MetricTokenizer *c, Span text)
{
	if (c->settings.split_unspaced)
		text = space_beyond_ascii(c, text);
	Buffer *out = next_draft(c, text.size);

	if (c->coco)
		coco_tokenize(c->coco, text, out);
	else
		words_tokenize(&c->nltk, text, out);
	return out;
}

void metric_tokenize(MetricTokenizer *c, Span text, Lexicon *lexicon, IdList *ids)
{
	const size_t first = ids->count;

	if (c->settings.compose) /* ROUGE composes again, but after lower-casing into a draft */
		text = unicode_compose(&c->composed, text);
	if (c->tok == TOKENIZE_NLTK || c->coco)
		lexicon_add_words(lexicon, space_treebank(c, text), ids);
	else if (c->tok == TOKENIZE_CHARACTERS || is_bleu(c, BLEU_CHAR))
		lexicon_add_characters(lexicon, apply_case(c, text), ids);
	else
		lexicon_add_words(lexicon, space_words(c, apply_case(c, text)), ids);
	if (c->tok == TOKENIZE_ROUGE && c->settings.stem)
		lexicon_stem_for_rouge(lexicon, ids->at + first, ids->count - first);
}

bool tokenize_needs_spaces(const MetricTokenizer *c)
{
	if (follows_bleu(c))
		return !is_bleu(c, BLEU_ZH) && !is_bleu(c, BLEU_CHAR);
	return c->tok != TOKENIZE_CHARACTERS && c->tok != TOKENIZE_CODE && c->tok != TOKENIZE_ROUGE &&
	       c->tok != TOKENIZE_LABELS && !c->settings.split_unspaced;
}

bool tokenize_keeps_case(const MetricTokenizer *c)
{
	if (c->tok == TOKENIZE_LOWER_SPACES || c->tok == TOKENIZE_NIST)
		return c->settings.keep_case;
	return !c->settings.lowercase && c->tok != TOKENIZE_COCO && c->tok != TOKENIZE_ROUGE && c->tok != TOKENIZE_NLTK;
}

void metric_tokenizer_describe(const MetricTokenizer *c, Buffer *signature)
{
	static const char *const names[TOKENIZE_COUNT] = {
		[TOKENIZE_SPACES] = "space", [TOKENIZE_LOWER_SPACES] = "space", [TOKENIZE_CHARACTERS] = "char",
		[TOKENIZE_CODE] = "conala",  [TOKENIZE_ROUGE] = "unicode",      [TOKENIZE_NLTK] = "nltk",
		[TOKENIZE_COCO] = "space",   [TOKENIZE_CHRF_WORDS] = "chrf",    [TOKENIZE_LABELS] = "space",
	};
	const char *name = follows_bleu(c) ? bleu_tokenizer_names[c->settings.bleu] : c->coco ? "coco" : names[c->tok];

	if (c->tok == TOKENIZE_ROUGE && (c->settings.ascii || c->settings.bleu == BLEU_NONE))
		name = c->settings.ascii ? "ascii" : "unicode-words";
	buffer_printf(signature, "|tok:%s%s|case:%s", name, c->settings.split_unspaced ? "+char" : "",
	              tokenize_keeps_case(c) ? "mixed"
	              : lowers_only_ascii(c) ? "lower-ascii"
	                                     : "lower");
	if (c->settings.compose)
		buffer_printf(signature, "|accents:nfc");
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
	coco_tokenizer_free(c->coco);
	free(c);
}
