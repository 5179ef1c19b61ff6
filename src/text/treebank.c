/* NLTK rewrites a sentence with some thirty patterns in turn. This finds the same tokens in one pass: separators
 * part the sentence into pieces, and each piece then gives up its clitics ("n't") and is searched for fused words
 * ("gonna").
 */
#include "text/treebank.h"

#include "base/scan.h"
#include "base/unicode.h"

typedef struct {
	Span text;
	size_t final_stop; /* the one full stop that is a token, or SIZE_MAX */
	size_t spared;     /* a comma or colon that stays in its piece, because one just before it was cut off */
} Sentence;

/* What parts two pieces. */
typedef struct {
	size_t size; /* in the sentence; 0 for none */
	Span token;  /* empty for white space */
	bool early; /* NLTK cuts an apostrophe off before such a separator first, so "it's'" can then lose its 's too */
} Separator;

static bool word_at(Span text, size_t at)
{
	return unicode_is_word(unicode_at(text, at));
}

static void put(Buffer *out, Span token)
{
	if (!token.size)
		return;
	buffer_add(out, token);
	buffer_put(out, ' ');
}

/* If the word at `at` is two fused ones, the size of the first; else 0. Four bytes of the piece must be left. */
static size_t look_up_fused(Span piece, size_t at, size_t *end)
{
	static const struct {
		const char *word;
		size_t first;
	} fused[] = {{"cannot", 3}, {"d'ye", 1},  {"gimme", 3},  {"gonna", 3},
	             {"gotta", 3},  {"lemme", 3}, {"more'n", 4}, {"wanna", 3}};
	uint32_t head;

	memcpy(&head, piece.data + at, sizeof head);
	head |= 0x20202020; /* in lower case */
	for (size_t i = 0; i < COUNT_OF(fused); i++) {
		if (memcmp(&head, fused[i].word, sizeof head) != 0 || !scan_starts(span_skip(piece, at), fused[i].word))
			continue;
		*end = at + strlen(fused[i].word);
		if (fused[i].word[0] == 'w' ? *end == piece.size : !word_at(piece, *end))
			return fused[i].first;
	}
	return 0;
}

/* The same, but most words are ruled out by their first letter. */
static inline size_t fused_at(Span piece, size_t at, size_t *end)
{
	return scan_among((unsigned char)piece.data[at] | 0x20U, "cdglmw") ? look_up_fused(piece, at, end) : 0;
}

static void put_stem(Buffer *out, Span stem)
{
	size_t start = 0;
	bool in_word = false;

	for (size_t at = 0, end, first; at + 4 <= stem.size;) {
		if (!in_word && (first = fused_at(stem, at, &end))) {
			put(out, span_range(stem, start, at));
			put(out, span_range(stem, at, at + first));
			put(out, span_range(stem, at + first, end));
			start = at = end;
		} else {
			in_word = unicode_is_word(unicode_next(stem, &at));
		}
	}
	put(out, span_skip(stem, start));
}

/* Takes the first of `endings` that fits off the piece, and returns it. */
static Span take_ending(Span *piece, const char *const *endings)
{
	for (; *endings; endings++) {
		const size_t size = strlen(*endings);

		if (piece->size > size && span_ends(*piece, *endings) && piece->data[piece->size - size - 1] != '\'') {
			piece->size -= size;
			return (Span){piece->data + piece->size, size};
		}
	}
	return (Span){0};
}

static void put_piece(Buffer *out, Span piece, bool early)
{
	static const char *const rounds[3][9] = {
		{"'"},
		{"'s", "'S", "'m", "'M", "'d", "'D", "'"},
		{"n't", "N'T", "'ll", "'LL", "'re", "'RE", "'ve", "'VE"},
	};
	Span endings[COUNT_OF(rounds)] = {0};

	if (memchr(piece.data, '\'', piece.size))
		for (size_t i = !early; i < COUNT_OF(rounds); i++)
			endings[i] = take_ending(&piece, rounds[i]);
	put_stem(out, piece);
	for (size_t i = COUNT_OF(rounds); i-- > 0;)
		put(out, endings[i]);
}

static bool is_opening_quote(CodePoint c)
{
	return c == U'«' || c == U'“' || c == U'‘' || c == U'„';
}

static bool is_closing_quote(CodePoint c)
{
	return c == U'»' || c == U'”' || c == U'’';
}

/* Whether a " or a '' that opens a quotation starts at `at`. */
static bool opens_quotation(Span text, size_t at)
{
	const CodePoint before = unicode_before(text, at);

	if (text.data[at] != '"' && !span_starts(span_skip(text, at), "''"))
		return false;
	return (at <= 1 && text.data[0] == '"') || scan_among(before, " ([{<`") || is_opening_quote(before);
}

/* A full stop is a token if only closing quotes and brackets follow it. */
static size_t find_final_stop(Span text)
{
	for (size_t at = text.size; at > 0;) {
		const CodePoint c = unicode_previous(text, &at);

		if (c == '.')
			return unicode_before(text, at) == '.' ? SIZE_MAX : at;
		if (!(scan_among(c, ")]}>\"' ") || is_closing_quote(c)) || opens_quotation(text, at))
			break;
	}
	return SIZE_MAX;
}

/* An apostrophe before a word is a quotation mark, unless the word is a clitic. */
static bool quotes_word(Span text, size_t at)
{
	size_t end = at + 1;

	if (unicode_is_word(unicode_before(text, at)) || !word_at(text, end))
		return false;
	while (end < at + 4 && word_at(text, end))
		unicode_next(text, &end);
	return !scan_listed(span_range(text, at + 1, end), "re ve ll m t s d n ");
}

static Separator kept(Span text, size_t at, size_t size, bool early)
{
	return (Separator){size, {text.data + at, size}, early};
}

static Separator double_quote(Span text, size_t at, size_t size)
{
	return (Separator){size, span_of(opens_quotation(text, at) ? "``" : "''"), false};
}

static Separator separator_at(Sentence *s, size_t at)
{
	const Span text = s->text;
	size_t next = at;
	const CodePoint c = unicode_next(text, &next);
	const bool doubled = scan_byte(text, next) == c;

	switch (c) {
	case '"':
		return double_quote(text, at, 1);
	case '\'':
		return doubled ? double_quote(text, at, 2) : kept(text, at, quotes_word(text, at), false);
	case '`':
		return kept(text, at, 1 + doubled, true);
	case '-':
		return kept(text, at, doubled ? 2 : 0, false);
	case '.':
		return kept(text, at, doubled ? scan_past(text, at, ".") - at : at == s->final_stop, true);
	case ',':
	case ':':
		if (at == s->spared || unicode_is_digit(unicode_at(text, next)))
			return (Separator){0};
		s->spared = next;
		return kept(text, at, 1, true);
	default:
		if (unicode_is_space(c))
			return (Separator){next - at, {0}, c == ' '};
		if (scan_among(c, ";@#$%&?!") || is_opening_quote(c) || (c >= U'‒' && c <= U'―'))
			return kept(text, at, next - at, true);
		return kept(text, at, scan_among(c, "*()[]{}<>") || is_closing_quote(c) ? next - at : 0, false);
	}
}

/* Copies words of ASCII letters, each with one space after it, for as long as they need no cutting. Most text goes this
 * way. Returns where it stopped, which is the start of a piece.
 */
static size_t copy_plain_words(Buffer *out, Span text, size_t start)
{
	size_t end = start, unused;

	for (size_t at; (at = scan_past_letters(text, end)) < text.size;) {
		const size_t size = at - end;

		if (text.data[at] != ' ' || !size || (size - 5 < 2 && fused_at((Span){text.data, at}, end, &unused)))
			break;
		end = at + 1;
	}
	buffer_add(out, span_range(text, start, end));
	return end;
}

/* Past ASCII, separators lie only in Latin-1's punctuation and from U+1000 to U+303F, as their first bytes show. */
static bool may_separate(Span text, size_t at)
{
	const unsigned char c = (unsigned char)text.data[at];

	if (c < 0x80)
		return !unicode_is_word(c);
	return c == 0xc2 || c == 0xe1 || c == 0xe2 || (c == 0xe3 && scan_byte(text, at + 1) == 0x80);
}

void treebank_tokenize(Buffer *out, Span sentence)
{
	Sentence s = {sentence, find_final_stop(sentence), SIZE_MAX};

	for (size_t at = 0; at < sentence.size;) {
		const size_t start = at = copy_plain_words(out, sentence, at);
		Separator separator = {0};

		while (at < sentence.size) {
			if (may_separate(sentence, at) && (separator = separator_at(&s, at)).size)
				break;
			unicode_next(sentence, &at);
		}
		if (at > start)
			put_piece(out, span_range(sentence, start, at), separator.size && separator.early);
		put(out, separator.token);
		at += separator.size;
	}
}
