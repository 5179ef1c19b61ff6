#include "base/unicode.h"

#include <utf8proc.h>

#include "base/scan.h"

/* Of each byte in a word of eight. */
#define LOW_BITS (UINT64_MAX / 255)
#define TOP_BITS (LOW_BITS << 7)

enum { CAPITAL_I_WITH_DOT = 0x130, DOT_ABOVE = 0x307, CAPITAL_SIGMA = 0x3a3, FINAL_SIGMA = 0x3c2 };

static utf8proc_category_t category(CodePoint c)
{
	return utf8proc_category((utf8proc_int32_t)c);
}

unsigned unicode_classes_beyond_ascii(CodePoint c)
{
	switch (category(c)) {
	case UTF8PROC_CATEGORY_LU:
		return UNICODE_LETTER | UNICODE_UPPER;
	case UTF8PROC_CATEGORY_LL:
		return UNICODE_LETTER | UNICODE_LOWER;
	case UTF8PROC_CATEGORY_LT:
	case UTF8PROC_CATEGORY_LM:
	case UTF8PROC_CATEGORY_LO:
		return UNICODE_LETTER;
	case UTF8PROC_CATEGORY_ND:
		return UNICODE_NUMBER | UNICODE_DIGIT;
	case UTF8PROC_CATEGORY_NL:
	case UTF8PROC_CATEGORY_NO:
		return UNICODE_NUMBER;
	case UTF8PROC_CATEGORY_MN:
	case UTF8PROC_CATEGORY_MC:
	case UTF8PROC_CATEGORY_ME:
		return UNICODE_MARK;
	default:
		return 0;
	}
}

unsigned unicode_width(CodePoint c)
{
	return c < 0x300 ? 1 : (unsigned)utf8proc_charwidth((utf8proc_int32_t)c);
}

Span unicode_strip(Span text)
{
	text = span_skip(text, unicode_skip_space(text, 0));
	for (size_t at = text.size; at && unicode_is_space(unicode_previous(text, &at));)
		text.size = at;
	return text;
}

CodePoint unicode_to_lower(CodePoint c)
{
	return c < 0x80 ? (CodePoint)scan_lower((unsigned char)c) : (CodePoint)utf8proc_tolower((utf8proc_int32_t)c);
}

size_t unicode_encode(char bytes[static 4], CodePoint c)
{
	return (size_t)utf8proc_encode_char((utf8proc_int32_t)c, (utf8proc_uint8_t *)bytes);
}

void unicode_put(Buffer *out, CodePoint c)
{
	ARRAY_RESERVE(*out, out->count + 4);
	out->count += unicode_encode(out->at + out->count, c);
}

/* Unicode's Case_Ignorable: marks, modifiers, format characters and the punctuation found inside words. */
static bool case_ignorable(CodePoint c)
{
	static const CodePoint inside_words[] = {'\'',   '.',    ':',    0xb7,   0x387,  0x55f,  0x5f4,  0x2018, 0x2019,
	                                         0x2024, 0x2027, 0xfe13, 0xfe52, 0xfe55, 0xff07, 0xff0e, 0xff1a};
	const utf8proc_category_t kind = category(c);

	for (size_t i = 0; i < COUNT_OF(inside_words); i++)
		if (c == inside_words[i])
			return true;
	return kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_ME || kind == UTF8PROC_CATEGORY_CF ||
	       kind == UTF8PROC_CATEGORY_LM || kind == UTF8PROC_CATEGORY_SK;
}

/* Whether the nearest character that is not ignorable, going by `step` from `at` towards `limit`, has a case. */
static bool cased_nearby(Span text, size_t at, size_t limit, CodePoint (*step)(Span, size_t *))
{
	while (at != limit) {
		const CodePoint c = step(text, &at);

		if (!case_ignorable(c))
			return unicode_is(c, UNICODE_UPPER | UNICODE_LOWER) || category(c) == UTF8PROC_CATEGORY_LT;
	}
	return false;
}

/* Appends the lower case of the character at `start`, and returns where the next one starts. */
static size_t lower_one(Buffer *out, Span text, size_t start)
{
	size_t end = start;
	const CodePoint c = unicode_next(text, &end);

	if (c == CAPITAL_SIGMA && cased_nearby(text, start, 0, unicode_previous) &&
	    !cased_nearby(text, end, text.size, unicode_next))
		unicode_put(out, FINAL_SIGMA);
	else
		unicode_put(out, (CodePoint)utf8proc_tolower((utf8proc_int32_t)c));
	if (c == CAPITAL_I_WITH_DOT)
		unicode_put(out, DOT_ABOVE);
	return end;
}

/* ASCII, and the bytes of the blocks that have no case: U+05C0 to U+0FFF, and U+3000 to U+9FFF. */
static bool lowers_bytewise(unsigned char byte)
{
	return byte < 0xc0 || (byte >= 0xd7 && byte <= 0xe0) || (byte >= 0xe3 && byte <= 0xe9);
}

void unicode_lower(Buffer *out, Span text)
{
	for (size_t i = 0; i < text.size;) {
		ARRAY_RESERVE(*out, out->count + text.size - i);
		char *to = out->at + out->count;

		for (uint64_t eight; text.size - i >= sizeof eight; i += sizeof eight, to += sizeof eight) {
			memcpy(&eight, text.data + i, sizeof eight);
			if (eight & TOP_BITS)
				break;
			/* The sums set a byte's top bit from 'A' up, and from past 'Z' up. */
			eight |= ((eight + (0x80 - 'A') * LOW_BITS) & ~(eight + (0x7f - 'Z') * LOW_BITS) & TOP_BITS) >>
			         2;
			memcpy(to, &eight, sizeof eight);
		}
		for (unsigned char c; i < text.size && lowers_bytewise(c = (unsigned char)text.data[i]); i++)
			*to++ = scan_lower(c);
		out->count = (size_t)(to - out->at);
		if (i < text.size)
			i = lower_one(out, text, i);
	}
}

void unicode_capitalise(Buffer *out, Span word)
{
	if (!word.size)
		return;
	size_t rest = 0;
	const utf8proc_int32_t letter = (utf8proc_int32_t)unicode_next(word, &rest), capital = utf8proc_totitle(letter);

	unicode_put(out, (CodePoint)(utf8proc_tolower(capital) == letter ? capital : letter));
	buffer_add(out, span_skip(word, rest));
}

/* Whether the character may compose with the one before it: it is a mark, or a Hangul vowel or final consonant. */
static bool combines(CodePoint c, const utf8proc_property_t *p)
{
	return p->category == UTF8PROC_CATEGORY_MN || p->category == UTF8PROC_CATEGORY_MC ||
	       (c >= 0x1161 && c <= 0x1175) || (c >= 0x11a8 && c <= 0x11c2);
}

static bool combines_at(Span text, size_t at)
{
	const CodePoint c = unicode_at(text, at);

	return combines(c, utf8proc_get_property((utf8proc_int32_t)c));
}

/* NFC leaves alone all below U+0300, and whatever neither combines nor has a canonical decomposition. */
static bool may_change(CodePoint c)
{
	if (c < 0x300)
		return false;
	const utf8proc_property_t *p = utf8proc_get_property((utf8proc_int32_t)c);

	return combines(c, p) || (p->decomp_seqindex != UINT16_MAX && !p->decomp_type);
}

/* Where the first character from `at` on that NFC may change starts, or the text's size. */
static size_t find_changeable(Span text, size_t at)
{
	while (at < text.size) {
		uint64_t eight = UINT64_MAX;
		size_t next = at + sizeof eight;

		if (next <= text.size)
			memcpy(&eight, text.data + at, sizeof eight);
		if (eight & TOP_BITS) {
			next = at;
			if (may_change(unicode_next(text, &next)))
				break;
		}
		at = next;
	}
	return at;
}

/* One letter and its marks at a time. Sorting marks takes quadratic time, so a run of them is cut, as in UAX 15. */
Span unicode_compose(Buffer *scratch, Span text)
{
	enum { MAX_MARKS = 30, MAX_DECOMPOSITION = 4 };
	const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
	size_t done = 0;

	scratch->count = 0;
	for (size_t start; (start = find_changeable(text, done)) < text.size;) {
		utf8proc_int32_t points[(MAX_MARKS + 2) * MAX_DECOMPOSITION + 1];
		size_t end = start;

		unicode_next(text, &end);
		for (int marks = 0; marks < MAX_MARKS && combines_at(text, end); marks++)
			unicode_next(text, &end);
		if (start > done && combines_at(text, start))
			unicode_previous(text, &start);
		const utf8proc_ssize_t count =
			utf8proc_decompose((const utf8proc_uint8_t *)text.data + start, (utf8proc_ssize_t)(end - start),
		                           points, COUNT_OF(points), nfc);
		const size_t size = (size_t)utf8proc_reencode(points, count, nfc);

		buffer_add(scratch, (Span){text.data + done, start - done});
		buffer_add(scratch, (Span){(const char *)points, size});
		done = end;
	}
	if (!done)
		return text;
	buffer_add(scratch, span_skip(text, done));
	return buffer_span(scratch);
}
