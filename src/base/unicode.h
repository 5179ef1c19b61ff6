/* unicode.h: characters, their classes and their case, as Python sees them. The reference tools are Python programs.
 *
 * All text must be valid UTF-8, as a Reader gives it. ASCII takes no call into the Unicode tables.
 */
#pragma once
#include <stdint.h>

#include "base/buffer.h"

typedef uint32_t CodePoint;

enum { UNICODE_SOFT_HYPHEN = 0xad };

/* The character that starts at byte `*at`, which moves past it. */
static inline CodePoint unicode_next(Span text, size_t *at)
{
	const unsigned char *byte = (const unsigned char *)text.data + *at;

	if (byte[0] < 0x80) {
		++*at;
		return byte[0];
	}
	const unsigned width = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;
	CodePoint c = byte[0] & 0x7f >> width;

	for (unsigned i = 1; i < width; i++)
		c = c << 6 | (byte[i] & 0x3f);
	*at += width;
	return c;
}

/* The character that ends before byte `*at`, which moves to its start. */
static inline CodePoint unicode_previous(Span text, size_t *at)
{
	do
		--*at;
	while ((text.data[*at] & 0xc0) == 0x80);
	return unicode_next(text, &(size_t){*at});
}

/* The character that starts at byte `at`, or 0 at the text's end. */
static inline CodePoint unicode_at(Span text, size_t at)
{
	return at < text.size ? unicode_next(text, &at) : 0;
}

/* The character that ends before byte `at`, or 0 at the text's start. */
static inline CodePoint unicode_before(Span text, size_t at)
{
	return at ? unicode_previous(text, &at) : 0;
}

enum {
	UNICODE_LETTER = 1 << 0, /* str.isalpha */
	UNICODE_UPPER = 1 << 1,  /* str.isupper */
	UNICODE_LOWER = 1 << 2,  /* str.islower */
	UNICODE_DIGIT = 1 << 3,  /* str.isdecimal, and \d */
	UNICODE_NUMBER = 1 << 4, /* digits, fractions, Roman numerals and the like */
	UNICODE_MARK = 1 << 5,   /* combining accents and vowel signs, which \w leaves out */
};

unsigned unicode_classes_beyond_ascii(CodePoint c);

/* Whether the character is in any of these classes. */
static inline bool unicode_is(CodePoint c, unsigned classes)
{
	if (c >= 0x80)
		return unicode_classes_beyond_ascii(c) & classes;
	return (classes & (UNICODE_LETTER | UNICODE_LOWER) && c - 'a' < 26) ||
	       (classes & (UNICODE_LETTER | UNICODE_UPPER) && c - 'A' < 26) ||
	       (classes & (UNICODE_DIGIT | UNICODE_NUMBER) && c - '0' < 10);
}

/* \d */
static inline bool unicode_is_digit(CodePoint c)
{
	return unicode_is(c, UNICODE_DIGIT);
}

/* \w */
static inline bool unicode_is_word(CodePoint c)
{
	return unicode_is(c, UNICODE_LETTER | UNICODE_NUMBER) || c == '_';
}

/* str.isspace, and \s. The sentence mark is among them. */
static inline bool unicode_is_space(CodePoint c)
{
	if (c < 0x80)
		return c - '\t' < 5 || c - 0x1c < 5;
	return c == 0x85 || c == 0xa0 || c == 0x1680 || c - 0x2000 < 11 || c == 0x2028 || c == 0x2029 || c == 0x202f ||
	       c == 0x205f || c == 0x3000;
}

/* The stops of Devanagari and its kin, Arabic, Urdu, Armenian, Ethiopic, Burmese, Khmer, Chinese and Japanese, which
 * have no other use.
 */
static inline bool unicode_is_sure_stop(CodePoint c)
{
	return c >= U'։' && (c == U'।' || c == U'॥' || c == U'؟' || c == U'۔' || c == U'։' || c == U'።' || c == U'။' ||
	                     c == U'។' || c == U'。' || c == U'！' || c == U'？');
}

/* The bytes with which the stops start in UTF-8, for scan_for. */
#define UNICODE_STOP_BYTES ".?!\xd6\xd8\xdb\xe0\xe1\xe2\xe3\xef"

/* Whether a sentence may end with the character. */
static inline bool unicode_is_stop(CodePoint c)
{
	return c == '.' || c == '?' || c == '!' || c == U'…' || unicode_is_sure_stop(c);
}

/* A quotation mark. Which of them open and which close depends on the language. */
static inline bool unicode_is_quote(CodePoint c)
{
	return c == '"' || c == '\'' || c == U'«' || c == U'»' || (c >= U'‘' && c <= U'‟') || c == U'‹' || c == U'›' ||
	       (c >= U'「' && c <= U'』');
}

/* Whether the character is of a script that has no spaces between its words: Chinese and Japanese, with their
 * punctuation, and Thai, Lao, Burmese and Khmer.
 */
static inline bool unicode_is_unspaced(CodePoint c)
{
	return c >= 0xe00 && (c <= 0xeff || (c >= 0x1000 && c <= 0x109f) || (c >= 0x1780 && c <= 0x17ff) ||
	                      (c >= 0x3001 && c <= 0x30ff) || (c >= 0x3400 && c <= 0x9fff) ||
	                      (c >= 0xff01 && c <= 0xff9f) || (c >= 0x20000 && c <= 0x3ffff));
}

/* A raised digit or a dagger, as marks a footnote. */
static inline bool unicode_is_superscript(CodePoint c)
{
	return c == U'¹' || c == U'²' || c == U'³' || c == U'⁰' || (c >= U'⁴' && c <= U'⁹') || c == U'†' || c == U'‡';
}

static inline bool unicode_is_cyrillic(CodePoint c)
{
	return c >= 0x400 && c <= 0x52f;
}

CodePoint unicode_to_lower(CodePoint c); /* Unicode's simple mapping, which takes no account of the neighbours */
size_t unicode_encode(char bytes[static 4], CodePoint c); /* as UTF-8; returns how many bytes that took */
unsigned unicode_width(CodePoint c);                      /* the columns that it takes on a terminal */

/* The first byte from `at` on that starts no white space, or the text's size. */
static inline size_t unicode_skip_space(Span text, size_t at)
{
	for (size_t next = at; next < text.size && unicode_is_space(unicode_next(text, &next));)
		at = next;
	return at;
}

/* str.split(): takes the next run of characters other than white space from `rest`. False when none is left. */
static inline bool unicode_split(Span *rest, Span *word)
{
	const size_t start = unicode_skip_space(*rest, 0);
	size_t end = start;

	for (size_t next = end; next < rest->size && !unicode_is_space(unicode_next(*rest, &next));)
		end = next;
	if (start == end)
		return false;
	*word = (Span){rest->data + start, end - start};
	*rest = span_skip(*rest, end);
	return true;
}

Span unicode_strip(Span text);              /* str.strip() */
void unicode_put(Buffer *out, CodePoint c); /* appends it as UTF-8 */
/* Appends a word with a capital first, if it has one whose lower case is that letter again. */
void unicode_capitalise(Buffer *out, Span word);
void unicode_lower(Buffer *out, Span text); /* appends str.lower(); `text` must not lie in `out` */

/* The text in Normalization Form C, so that equal words have equal bytes: `text` itself if none of its characters
 * can change, else the contents of `scratch`.
 */
Span unicode_compose(Buffer *scratch, Span text);
