/* scan.h: small tests on bytes and ASCII words, for the tokenisers. */
#pragma once
#include <endian.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/span.h"

typedef ARRAY(Span) SpanList;

/* Whether a character is among the ASCII ones of `set`. */
static inline bool scan_among(uint32_t c, const char *set)
{
	bool found = false;

	for (size_t i = 0, count = strlen(set); i < count; i++)
		found |= c == (unsigned char)set[i];
	return found;
}

/* The byte at `at`, or 0 past the end. */
static inline unsigned char scan_byte(Span text, size_t at)
{
	return at < text.size ? (unsigned char)text.data[at] : 0;
}

/* The first byte from `at` on that is not in `set`, or the text's size. */
static inline size_t scan_past(Span text, size_t at, const char *set)
{
	while (scan_among(scan_byte(text, at), set))
		at++;
	return at;
}

/* The value of one to nine digits; -1 for any other text. */
static inline int scan_number(Span digits)
{
	int value = 0;

	if (!digits.size || digits.size > 9 || scan_past(digits, 0, "0123456789") < digits.size)
		return -1;
	for (size_t i = 0; i < digits.size; i++)
		value = 10 * value + digits.data[i] - '0';
	return value;
}

/* The first byte from `at` on that is in `set`, or the text's size. With a short literal set it tests 16 at a time. */
static inline size_t scan_for(Span text, size_t at, const char *set)
{
	typedef signed char Block __attribute__((vector_size(16)));
	const size_t count = strlen(set);

	for (; text.size - at >= sizeof(Block); at += sizeof(Block)) {
		Block block, found = {0};
		uint64_t halves[2];

		memcpy(&block, text.data + at, sizeof block);
#pragma GCC unroll 16
		for (size_t i = 0; i < count; i++)
			found |= block == (signed char)set[i];
		memcpy(halves, &found, sizeof halves);
		if (halves[0] | halves[1])
			return at + (halves[0] ? 0 : 8) + (size_t)__builtin_ctzll(le64toh(halves[!halves[0]])) / 8;
	}
	while (at < text.size && !scan_among((unsigned char)text.data[at], set))
		at++;
	return at;
}

/* Whether every byte is ASCII. */
static inline bool scan_ascii(Span text)
{
	uint64_t all = 0, eight;
	size_t at = 0;

	for (; text.size - at >= sizeof eight; at += sizeof eight) {
		memcpy(&eight, text.data + at, sizeof eight);
		all |= eight;
	}
	for (; at < text.size; at++)
		all |= (unsigned char)text.data[at];
	return !(all & UINT64_MAX / 255 << 7);
}

/* The first byte from `at` on that is no ASCII letter, or the text's size. It tests eight at a time. */
static inline size_t scan_past_letters(Span text, size_t at)
{
	const uint64_t ones = UINT64_MAX / 255;

	for (uint64_t eight; text.size - at >= sizeof eight; at += sizeof eight) {
		memcpy(&eight, text.data + at, sizeof eight);
		eight = le64toh(eight);
		/* The sums set a byte's top bit from 'a' up, and from past 'z' up. */
		const uint64_t lower = (eight | 0x20 * ones) & 0x7f * ones;
		const uint64_t others =
			(eight | ~(lower + (0x80 - 'a') * ones) | (lower + (0x7f - 'z') * ones)) & ones << 7;

		if (others)
			return at + (size_t)__builtin_ctzll(others) / 8;
	}
	while ((scan_byte(text, at) | 0x20U) - 'a' < 26)
		at++;
	return at;
}

static inline char scan_lower(unsigned char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* Whether `text` starts with the lower-case ASCII `prefix`, in any case. */
static inline bool scan_starts(Span text, const char *prefix)
{
	for (size_t i = 0; prefix[i]; i++)
		if (scan_lower(scan_byte(text, i)) != prefix[i])
			return false;
	return true;
}

/* Whether `word`, in any case, is in a list of short lower-case words, each of which is followed by a space. */
static inline bool scan_listed(Span word, const char *list)
{
	char key[16] = " ";

	if (word.size > sizeof key - 3)
		return false;
	for (size_t i = 0; i < word.size; i++)
		key[i + 1] = scan_lower((unsigned char)word.data[i]);
	key[word.size + 1] = ' ';
	return strncmp(list, key + 1, word.size + 1) == 0 || strstr(list, key);
}
