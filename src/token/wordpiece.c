/* BERT's WordPiece (Devlin et al., 2019). Text is cleaned and cut into words, of which each punctuation mark and each
 * ideograph is one. A word is then covered from the left, always by the longest piece that fits.
 */
#include <utf8proc.h>

#include "base/scan.h"
#include "token/wordpiece.h"

enum { PREFIX_SIZE = sizeof WORDPIECE_PREFIX - 1 };

void wordpiece_index(SubwordVocab *p)
{
	for (int id = 0; id < subword_count(p); id++) {
		const Span spelling = subword_spelling(p, id);

		/* A bracket is a word of its own, so no text gives [PAD] or [unused7]. */
		p->special[id] |= !spelling.size || (span_starts(spelling, "[") && span_ends(spelling, "]"));
		p->longest = MAX(p->longest, spelling.size);
	}
}

void wordpiece_bytes(const SubwordVocab *p, int id, Buffer *bytes)
{
	const bool starts_word = !span_starts(subword_spelling(p, id), WORDPIECE_PREFIX);

	if (starts_word)
		buffer_put(bytes, ' ');
	buffer_add(bytes, span_skip(subword_spelling(p, id), starts_word ? 0 : PREFIX_SIZE));
}

typedef struct {
	const SubwordVocab *pieces;
	PieceList *ids, *offsets;
	char word[4 * (WORDPIECE_MAX_WORD + 1)]; /* what is past the limit is counted but not kept */
	size_t size, characters;
	size_t start; /* of the word, in the text */
} Cutter;

/* The longest piece that `text` starts with and that is longer than `least` bytes, or -1. */
static int longest_piece(const SubwordVocab *p, Span text, size_t least)
{
	for (text = span_prefix(text, p->longest); text.size > least; text = span_prefix(text, text.size - 1)) {
		const int id = subword_find(p, text);

		if (id >= 0 && !p->special[id])
			return id;
	}
	return -1;
}

/* Appends the word's pieces; false if some part has none. Each "##" is written into the room before the rest. */
static bool cover_word(Cutter *c)
{
	char room[PREFIX_SIZE + sizeof c->word], *rest = memcpy(room + PREFIX_SIZE, c->word, c->size);
	const char *end = rest + c->size;

	for (size_t prefix = 0; rest < end; prefix = PREFIX_SIZE) {
		rest = memcpy(rest - prefix, WORDPIECE_PREFIX, prefix);
		const int id = longest_piece(c->pieces, (Span){rest, (size_t)(end - rest)}, prefix);

		if (id < 0)
			return false;
		ARRAY_PUSH(*c->ids, id);
		rest += subword_spelling(c->pieces, id).size;
	}
	return true;
}

static void end_word(Cutter *c)
{
	const size_t first = c->ids->count;

	if (!c->characters)
		return;
	if (c->characters > WORDPIECE_MAX_WORD || !cover_word(c)) {
		c->ids->count = first;
		ARRAY_PUSH(*c->ids, c->pieces->special_ids.unk);
	}
	for (size_t i = first; c->offsets && i < c->ids->count; i++)
		ARRAY_PUSH(*c->offsets, (int)c->start);
	c->size = c->characters = 0;
}

static inline void extend_word(Cutter *c, CodePoint character, size_t at)
{
	if (!c->characters)
		c->start = at;
	if (++c->characters > WORDPIECE_MAX_WORD)
		return;
	if (character < 0x80)
		c->word[c->size++] = (char)character;
	else
		c->size += (size_t)utf8proc_encode_char((int32_t)character, (uint8_t *)c->word + c->size);
}

static utf8proc_category_t category(CodePoint c)
{
	return utf8proc_category((int32_t)c);
}

/* In ASCII, symbols such as $ count too. */
static inline bool is_punctuation(CodePoint c)
{
	if (c < 0x80)
		return !unicode_is(c, UNICODE_LETTER | UNICODE_DIGIT);
	return category(c) >= UTF8PROC_CATEGORY_PC && category(c) <= UTF8PROC_CATEGORY_PO;
}

/* The blocks that `tokenizers` lists, which start Extension E 256 characters late. */
static bool is_ideograph(CodePoint c)
{
	static const CodePoint blocks[][2] = {{0x3400, 0x4dbf},   {0x4e00, 0x9fff},   {0xf900, 0xfaff},
	                                      {0x20000, 0x2a6df}, {0x2a700, 0x2b81f}, {0x2b920, 0x2ceaf},
	                                      {0x2f800, 0x2fa1f}};

	for (size_t i = 0; i < COUNT_OF(blocks) && c >= blocks[i][0]; i++)
		if (c <= blocks[i][1])
			return true;
	return false;
}

/* Control, format and private characters, and U+FFFD. */
static inline bool is_dropped(CodePoint c)
{
	if (c < 0xa0)
		return (c < ' ' || c >= 0x7f) && !scan_among(c, "\t\n\r");
	return category(c) == UTF8PROC_CATEGORY_CF || category(c) == UTF8PROC_CATEGORY_CO || c == 0xfffd;
}

static inline void add_character(Cutter *c, CodePoint character, size_t at, bool alone)
{
	if (alone)
		end_word(c);
	extend_word(c, character, at);
	if (alone)
		end_word(c);
}

static void add_beyond_ascii(Cutter *c, CodePoint character, size_t at)
{
	enum { MAX_DECOMPOSITION = 4, CAPITAL_I_WITH_DOT = 0x130, DOT_ABOVE = 0x307 };
	const SubwordVocab *p = c->pieces;
	const bool ideograph = p->cut_ideographs && is_ideograph(character);
	int32_t parts[MAX_DECOMPOSITION] = {(int32_t)character, DOT_ABOVE};
	utf8proc_ssize_t count = p->lower_case && character == CAPITAL_I_WITH_DOT ? 2 : 1;

	if (p->strip_accents)
		count = utf8proc_decompose_char(parts[0], parts, MAX_DECOMPOSITION, UTF8PROC_DECOMPOSE, NULL);
	for (utf8proc_ssize_t i = 0; i < count; i++) {
		const CodePoint part = (CodePoint)(p->lower_case ? utf8proc_tolower(parts[i]) : parts[i]);

		if (!p->strip_accents || category(part) != UTF8PROC_CATEGORY_MN)
			add_character(c, part, at, ideograph || is_punctuation(part));
	}
}

void wordpiece_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets)
{
	Cutter c = {.pieces = p, .ids = ids, .offsets = offsets};

	for (size_t at = 0, next = 0; at < text.size; at = next) {
		const CodePoint character = unicode_next(text, &next);

		if (is_dropped(character))
			continue;
		if (subword_is_space(character))
			end_word(&c);
		else if (character >= 0x80)
			add_beyond_ascii(&c, character, at);
		else
			add_character(&c, p->lower_case ? (CodePoint)scan_lower((unsigned char)character) : character,
			              at, is_punctuation(character));
	}
	end_word(&c);
}
