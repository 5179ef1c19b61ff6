/* GPT-2's byte-level byte-pair encoding (Radford et al., 2019). Text is cut into words, each word into bytes, and then
 * the neighbours with the lowest rank are merged, the leftmost first, until no pair has a rank.
 */
#include <limits.h>

#include "base/hash.h"
#include "base/scan.h"
#include "base/unicode.h"
#include "io/reader.h"
#include "token/bpe.h"

enum { NO_RANK = INT_MAX, STRIDE = 32 };

/* A spelling has a character for each byte: Latin-1's own where that is visible, else the next from U+0100 on. */
static CodePoint letter_of(unsigned byte)
{
	return byte <= ' '                    ? 0x100 + byte
	       : byte >= 0x7f && byte <= 0xa0 ? 0x121 + byte - 0x7f
	       : byte == 0xad                 ? 0x143
	                                      : byte;
}

/* The inverse; -1 if the character spells no byte. */
static int byte_of(CodePoint letter)
{
	const unsigned byte = letter < 0x100    ? letter
	                      : letter <= 0x120 ? letter - 0x100
	                      : letter < 0x143  ? letter - 0x121 + 0x7f
	                                        : 0xad;

	return letter_of(byte) == letter ? (int)byte : -1;
}

void bpe_bytes(const SubwordVocab *p, int id, Buffer *bytes)
{
	const Span spelling = subword_spelling(p, id);

	for (size_t at = 0; at < spelling.size;)
		buffer_put(bytes, (char)byte_of(unicode_next(spelling, &at)));
}

bool bpe_holds(const SubwordVocab *p, int id, unsigned char byte)
{
	const Span spelling = subword_spelling(p, id);
	bool found = false;

	for (size_t at = 0; at < spelling.size;)
		found |= unicode_next(spelling, &at) == letter_of(byte);
	return found;
}

bool bpe_starts_with_space(const SubwordVocab *p, int id)
{
	const Span spelling = subword_spelling(p, id);
	char bytes[3]; /* the widest space */
	Span start = {bytes, 0};

	for (size_t at = 0; at < spelling.size && start.size < sizeof bytes;)
		bytes[start.size++] = (char)byte_of(unicode_next(spelling, &at));
	start.size = utf8_valid_prefix(start);
	return subword_is_space(unicode_at(start, 0));
}

/* The slot that holds the pair, or the free one where it belongs. */
static inline Merge *find_merge(const SubwordVocab *p, int left, int right)
{
	for (size_t i = ((uint64_t)left << 32 | (uint32_t)right) * HASH_GOLDEN >> 36;; i++) {
		Merge *m = &p->merges[i & p->merge_mask];

		if (!m->rank || (m->pair.left == left && m->pair.right == right))
			return m;
	}
}

/* A vocabulary may lack bytes that it never met, as SmolLM2's does some controls. One that lacks a letter is damaged.
 */
static void index_bytes(SubwordVocab *p, const char *source)
{
	Buffer letter = {0};

	for (unsigned byte = 0; byte < BYTE_VALUES; byte++) {
		const bool in_utf8 = (byte && byte < 0xc0) || (byte >= 0xc2 && byte <= 0xf4);

		letter.count = 0;
		unicode_put(&letter, letter_of(byte));
		p->byte_ids[byte] = subword_find(p, buffer_span(&letter));
		p->lacks_bytes |= p->byte_ids[byte] < 0 && in_utf8;
		if (p->byte_ids[byte] < 0 && (byte == '\n' || (byte >= ' ' && byte <= '~')))
			fail("%s: the vocabulary has no piece for the byte 0x%02x", source, byte);
	}
	free(letter.at);
}

static void index_merges(SubwordVocab *p, const char *source)
{
	Buffer joined = {0};
	size_t slots = 1;

	while (slots <= 2 * p->pairs.count)
		slots *= 2;
	p->merges = memory_aligned(slots, sizeof *p->merges);
	p->merge_mask = slots - 1;
	for (size_t i = 0; i < p->pairs.count; i++) {
		const PiecePair pair = p->pairs.at[i];

		joined.count = 0;
		buffer_add(&joined, subword_spelling(p, pair.left));
		buffer_add(&joined, subword_spelling(p, pair.right));
		const int merged = subword_find(p, buffer_span(&joined));

		if (merged < 0)
			fail("%s: merge %zu makes '%.*s', which is not in the vocabulary", source, i + 1,
			     SPAN_SHOWN(buffer_span(&joined)));
		if (!p->special[merged])
			*find_merge(p, pair.left, pair.right) = (Merge){pair, (int)i + 1, merged};
	}
	free(joined.at);
}

void bpe_index(SubwordVocab *p, const char *source)
{
	p->sizes = NEW(int, (size_t)subword_count(p));
	for (int id = 0; id < subword_count(p); id++) {
		const Span spelling = subword_spelling(p, id);

		for (size_t at = 0; at < spelling.size; p->sizes[id]++)
			p->special[id] |= byte_of(unicode_next(spelling, &at)) < 0;
	}
	index_bytes(p, source);
	index_merges(p, source);
}

/* A piece of the word being merged, and what it would make with the next. */
typedef struct {
	int id, rank, merged;
} Link;

typedef ARRAY(Link) Chain;

static inline void rank_link(const SubwordVocab *p, Link *link)
{
	const Merge *m = find_merge(p, link[0].id, link[1].id);

	link->rank = m->rank ? m->rank : NO_RANK;
	link->merged = m->merged;
}

/* Appends the pieces of a few bytes, in quadratic time. */
static void merge_bytes(const SubwordVocab *p, Span bytes, Chain *chain, PieceList *ids)
{
	ARRAY_RESERVE(*chain, bytes.size);
	Link *const links = chain->at;
	size_t count = bytes.size;

	for (size_t i = 0; i < count; i++)
		links[i].id = p->byte_ids[(unsigned char)bytes.data[i]];
	for (size_t i = 0; i + 1 < count; i++)
		rank_link(p, &links[i]);
	for (; count > 1; count--) {
		uint64_t best = UINT64_MAX; /* the rank, and below it the place */

		for (size_t i = 0; i + 1 < count; i++)
			best = MIN(best, (uint64_t)links[i].rank << 32 | i);
		if (best >> 32 == NO_RANK)
			break;
		const size_t at = (uint32_t)best;

		links[at].id = links[at].merged;
		memmove(&links[at + 1], &links[at + 2], (count - at - 2) * sizeof *links);
		if (at > 0)
			rank_link(p, &links[at - 1]);
		if (at + 2 < count)
			rank_link(p, &links[at]);
	}
	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(*ids, links[i].id);
}

/* Appends a word's pieces, a stride of bytes at a time, which makes the time linear.
 *
 * A run of pieces is the encoding of its text just if each two neighbours are the encoding of theirs. So the last
 * pieces are taken back and merged afresh with the next stride: if the first of them comes out again, all before it
 * stand.
 */
static void cut_word(const SubwordVocab *p, Span word, Chain *chain, PieceList *ids)
{
	const size_t first = ids->count;

	for (size_t start = 0, end; start < word.size; start = end) {
		size_t kept = ids->count;

		end = MIN(start + STRIDE, word.size);
		for (size_t back = 1;; back *= 2) {
			for (size_t i = 0; i < back && kept > first; i++)
				start -= (size_t)p->sizes[ids->at[--kept]];
			const int earlier = kept > first ? ids->at[kept] : -1;

			ids->count = kept;
			merge_bytes(p, span_range(word, start, end), chain, ids);
			if (kept == first || ids->at[kept] == earlier)
				break;
		}
	}
}

typedef enum { CLASS_LETTER, CLASS_NUMBER, CLASS_SPACE, CLASS_OTHER } Class;

static inline Class class_of(CodePoint c)
{
	return unicode_is(c, UNICODE_LETTER)   ? CLASS_LETTER
	       : subword_is_space(c)           ? CLASS_SPACE
	       : unicode_is(c, UNICODE_NUMBER) ? CLASS_NUMBER
	                                       : CLASS_OTHER;
}

static size_t contraction_size(Span text)
{
	static const char *const contractions[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};

	for (size_t i = 0; text.data[0] == '\'' && i < COUNT_OF(contractions); i++)
		if (span_starts(text, contractions[i]))
			return strlen(contractions[i]);
	return 0;
}

/* The size of the first word: a contraction, a run of one class with a space before it or without, or a run of white
 * space, which leaves its last character to any word that follows.
 */
static size_t word_size(Span text)
{
	size_t end = contraction_size(text);

	if (end)
		return end;
	size_t last = 0, next = text.data[0] == ' ' && text.size > 1;
	const Class class = class_of(unicode_at(text, next));

	for (end = next; next < text.size && class_of(unicode_next(text, &next)) == class; end = next)
		last = end;
	return class == CLASS_SPACE && end < text.size && last ? last : end;
}

Span bpe_unspellable(const SubwordVocab *p, Span text)
{
	for (size_t at = 0, next = 0; p->lacks_bytes && at < text.size; at = next) {
		unicode_next(text, &next);
		for (size_t i = at; i < next; i++)
			if (p->byte_ids[(unsigned char)text.data[i]] < 0)
				return span_range(text, at, next);
	}
	return span_of("");
}

typedef struct {
	const SubwordVocab *pieces;
	PieceList *ids, *offsets;
	Chain chain;
	Buffer spaced, known; /* a text after its prefix space, and a word without the bytes that have no piece */
} Merger;

/* As in `tokenizers`, a byte that has no piece is dropped before the merges. */
static Span known_bytes(Merger *m, Span word)
{
	m->known.count = 0;
	for (size_t i = 0; i < word.size; i++)
		if (m->pieces->byte_ids[(unsigned char)word.data[i]] >= 0)
			buffer_put(&m->known, word.data[i]);
	return buffer_span(&m->known);
}

/* Appends the pieces of a text that starts at byte `start` of the whole. */
static void cut_text(Merger *m, Span text, size_t start)
{
	const SubwordVocab *p = m->pieces;
	const size_t added = p->prefix_space && text.size && text.data[0] != ' ';

	if (added) {
		m->spaced.count = 0;
		buffer_put(&m->spaced, ' ');
		buffer_add(&m->spaced, text);
		text = buffer_span(&m->spaced);
	}
	for (size_t at = 0; at < text.size;) {
		const Span word = {text.data + at, word_size(span_skip(text, at))};
		const size_t first = m->ids->count;

		cut_word(p, p->lacks_bytes ? known_bytes(m, word) : word, &m->chain, m->ids);
		for (size_t i = first, from = at; m->offsets && i < m->ids->count;
		     from += (size_t)p->sizes[m->ids->at[i++]])
			ARRAY_PUSH(*m->offsets, (int)(start + MAX(from, added) - added));
		at += word.size;
	}
}

void bpe_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets)
{
	Merger m = {.pieces = p, .ids = ids, .offsets = offsets};
	size_t done = 0;

	for (size_t at = 0, next = 0; p->splits_digits && at < text.size; at = next) {
		if (!unicode_is(unicode_next(text, &next), UNICODE_NUMBER))
			continue;
		cut_text(&m, span_range(text, done, at), done);
		cut_text(&m, span_range(text, at, next), at);
		done = next;
	}
	cut_text(&m, span_skip(text, done), done);
	free(m.chain.at);
	free(m.spaced.at);
	free(m.known.at);
}
