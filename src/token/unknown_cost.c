/* A word is drawn a character at a time. At each step it ends with probability END. Otherwise the character comes, with
 * probability STAY, uniformly from the alphabet of the one before, and else from all of Unicode by the shares below.
 *
 * These constants are part of the meaning of every published loss: a change to them makes old figures incomparable.
 */
#include "token/unknown_cost.h"

#include <math.h>

#include "base/unicode.h"

#define END (1.0 / 7)
#define STAY 0.8

/* A run of code points, divided evenly into alphabets. */
typedef struct {
	CodePoint first, count;
	CodePoint alphabet_size;
	double share;
} CodeBlock;

/* The blocks cover Unicode but for its surrogates, and their shares sum to 1. */
static const CodeBlock blocks[] = {
	{.first = 0, .count = 48, .alphabet_size = 48, .share = 0.04},
	{.first = '0', .count = 10, .alphabet_size = 10, .share = 0.08},
	{.first = ':', .count = 7, .alphabet_size = 7, .share = 0.005},
	{.first = 'A', .count = 26, .alphabet_size = 26, .share = 0.1},
	{.first = '[', .count = 6, .alphabet_size = 6, .share = 0.005},
	{.first = 'a', .count = 26, .alphabet_size = 26, .share = 0.45},
	{.first = '{', .count = 5, .alphabet_size = 5, .share = 0.002},
	{.first = 0x80, .count = 0x100, .alphabet_size = 128, .share = 0.05},       /* accented Latin */
	{.first = 0x180, .count = 0x3280, .alphabet_size = 128, .share = 0.15},     /* most other alphabets, and kana */
	{.first = 0x3400, .count = 0x6c00, .alphabet_size = 0x6c00, .share = 0.08}, /* ideographs */
	{.first = 0xa000, .count = 0xc00, .alphabet_size = 128, .share = 0.001},    /* rarer scripts */
	{.first = 0xac00, .count = 0x2c00, .alphabet_size = 0x2c00, .share = 0.03}, /* Hangul */
	{.first = 0xe000, .count = 0x102000, .alphabet_size = 128, .share = 0.007}, /* the rest, with emoji */
};

double unknown_word_nats(Span word)
{
	double nats = -log(END);
	CodePoint previous_alphabet = 0; /* its first code point */

	for (size_t at = 0; at < word.size;) {
		const bool first = at == 0;
		const CodePoint c = unicode_next(word, &at);
		const CodeBlock *block = blocks;

		while (block + 1 < blocks + COUNT_OF(blocks) && c >= block[1].first)
			block++;
		const CodePoint alphabet = c - (c - block->first) % block->alphabet_size;
		const double anywhere = block->share / block->count;
		const double nearby = alphabet == previous_alphabet ? 1.0 / block->alphabet_size : 0;

		nats -= log((1 - END) * (first ? anywhere : STAY * nearby + (1 - STAY) * anywhere));
		previous_alphabet = alphabet;
	}
	return nats;
}
