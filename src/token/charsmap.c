/* The table is the trie's size in bytes, the trie and the replacements. Its numbers are 32 bits wide, little-endian. */
#include "token/charsmap.h"

#include <utf8proc.h>

#include "io/reader.h"

#define IS_VALUE UINT32_C(0x80000000) /* the unit's other bits are the place of a replacement */
enum { LABEL = 0xff, HAS_VALUE = 1 << 8, WIDE_OFFSET = 1 << 9, OFFSET_SHIFT = 10 };

/* A node's child for a byte is at this index ^ byte, and its value at this index. */
static inline uint32_t base_of(const Charsmap *m, uint32_t node)
{
	const uint32_t unit = m->units.at[node];

	return node ^ unit >> OFFSET_SHIFT << (unit & WIDE_OFFSET ? 8 : 0);
}

static bool decode_base64(Span text, Buffer *bytes)
{
	static const char digits[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	uint32_t bits = 0;

	while (span_ends(text, "="))
		text.size--;
	for (size_t i = 0; i < text.size; i++) {
		const char *digit = memchr(digits, text.data[i], sizeof digits);

		if (!digit)
			return false;
		bits = bits << 6 | (uint32_t)(digit - digits);
		if (i % 4)
			buffer_put(bytes, (char)(bits >> (6 - 2 * (i % 4))));
	}
	return true;
}

static bool split_table(Charsmap *m, Span table)
{
	uint32_t size;

	if (table.size < sizeof size)
		return false;
	memcpy(&size, table.data, sizeof size);
	table = span_skip(table, sizeof size);
	if (!size || size % sizeof *m->units.at || size > table.size)
		return false;
	m->units.count = size / sizeof *m->units.at;
	ARRAY_RESERVE(m->units, m->units.count);
	memcpy(m->units.at, table.data, size);
	buffer_add(&m->replacements, span_skip(table, size));
	return true;
}

/* Whether every value in the trie is the place of valid text that ends in a NUL. */
static bool has_valid_values(const Charsmap *m)
{
	const Span all = buffer_span(&m->replacements);

	if (all.size && all.data[all.size - 1])
		return false;
	for (Span rest = all, text; span_field(&rest, '\0', &text);)
		if (utf8_valid_prefix(text) < text.size)
			return false;
	for (uint32_t node = 0; node < m->units.count; node++) {
		if ((m->units.at[node] & (IS_VALUE | HAS_VALUE)) != HAS_VALUE)
			continue;
		const uint32_t base = base_of(m, node);
		const size_t place = base < m->units.count ? m->units.at[base] & ~IS_VALUE : all.size;

		if (place >= all.size || (all.data[place] & 0xc0) == 0x80)
			return false;
	}
	return true;
}

bool charsmap_read(Charsmap *m, Span base64)
{
	Buffer table = {0};
	const bool whole = decode_base64(base64, &table) && split_table(m, buffer_span(&table)) && has_valid_values(m);

	free(table.at);
	return whole;
}

/* The replacement of the shortest start of `text` that has one, or NULL. */
static inline const char *find_replacement(const Charsmap *m, Span text)
{
	uint32_t node = 0;

	for (size_t i = 0; i < text.size; i++) {
		const unsigned char byte = (unsigned char)text.data[i];

		node = base_of(m, node) ^ byte;
		if (node >= m->units.count || (m->units.at[node] & (IS_VALUE | LABEL)) != byte)
			break;
		if (m->units.at[node] & HAS_VALUE)
			return m->replacements.at + (m->units.at[base_of(m, node)] & ~IS_VALUE);
	}
	return NULL;
}

static inline size_t cluster_size(Span text)
{
	size_t end = 0;
	CodePoint last = unicode_next(text, &end);
	utf8proc_int32_t state = 0;

	for (size_t next = end; next < text.size; end = next) {
		const CodePoint c = unicode_next(text, &next);

		if ((last | c) < 0x80 ? last != '\r' || c != '\n'
		                      : utf8proc_grapheme_break_stateful((int32_t)last, (int32_t)c, &state))
			break;
		last = c;
	}
	return end;
}

/* As in `tokenizers`, a short cluster is replaced as a whole, and any other a character at a time. */
Span charsmap_next(const Charsmap *m, Span *rest, Buffer *scratch)
{
	enum { SHORT_CLUSTER = 5 }; /* bytes */
	const Span cluster = {rest->data, cluster_size(*rest)};

	*rest = span_skip(*rest, cluster.size);
	if (!m->units.count)
		return cluster;
	const char *replacement = cluster.size <= SHORT_CLUSTER ? find_replacement(m, cluster) : NULL;

	if (replacement || cluster.size == 1)
		return replacement ? span_of(replacement) : cluster;
	scratch->count = 0;
	for (size_t at = 0, next = 0; at < cluster.size; at = next) {
		unicode_next(cluster, &next);
		const Span character = span_range(cluster, at, next);

		replacement = find_replacement(m, character);
		buffer_add(scratch, replacement ? span_of(replacement) : character);
	}
	return buffer_span(scratch);
}

void charsmap_free(Charsmap *m)
{
	free(m->units.at);
	free(m->replacements.at);
}
