#include "metric/script.h"

enum { FIRST_IDEOGRAPH = 0x3400, CHARACTERS_IN_WORD = 6 };

typedef struct {
	CodePoint first, last;
} CodePointRange;

/* The ranges are in rising order. */
static bool is_among(CodePoint c, const CodePointRange *ranges, size_t count)
{
	for (size_t i = 0; i < count && c >= ranges[i].first; i++)
		if (c <= ranges[i].last)
			return true;
	return false;
}

bool script_is_unspaced(CodePoint character)
{
	static const CodePointRange scripts[] = {
		{0xe00, 0xeff},     /* Thai and Lao */
		{0x1000, 0x109f},   /* Myanmar */
		{0x1780, 0x17ff},   /* Khmer */
		{0x3040, 0x30ff},   /* kana */
		{0x3400, 0x9fff},   /* ideographs */
		{0xf900, 0xfaff},   /* compatibility ideographs */
		{0xff66, 0xff9f},   /* half-width kana */
		{0x20000, 0x3ffff}, /* rare ideographs */
	};

	return is_among(character, scripts, COUNT_OF(scripts));
}

/* sacreBLEU means the first range to be U+20000 to U+2A6D6, but its escapes take only four digits. So curly quotes and
 * arrows stand alone and the rare ideographs do not, in every published figure.
 */
bool script_is_zh_token(CodePoint character)
{
	static const CodePointRange ranges[] = {
		{0x2001, 0x2a6d}, {0x2e80, 0x2fdf}, {0x2ff0, 0x303f}, {0x3100, 0x312f}, {0x31a0, 0x31ef},
		{0x3200, 0x4db5}, {0x4e00, 0x9fbb}, {0xf900, 0xfa2d}, {0xfa30, 0xfa6a}, {0xfa70, 0xfad9},
		{0xfe10, 0xfe1f}, {0xfe30, 0xfe4f}, {0xff00, 0xffef},
	};

	return is_among(character, ranges, COUNT_OF(ranges));
}

/* Tibetan parts its syllables with a dot, which serves ROUGE as a space but no other metric. */
static bool lacks_spaces(CodePoint c)
{
	return script_is_unspaced(c) || (c >= 0xf00 && c <= 0xfff);
}

void script_count(ScriptCounts *counts, Span text)
{
	bool unspaced_before = false, space_before = false;
	unsigned characters = 0; /* a line is under 4 GiB */
	unsigned char candidates = 0;

	/* This loop becomes vector code. Characters under U+0800, and the punctuation from U+2000 on, need no more. */
	for (size_t i = 0; i < text.size; i++) {
		const unsigned char byte = (unsigned char)text.data[i];

		characters += (byte & 0xc0) != 0x80;
		candidates |= (byte >= 0xe0) & (byte != 0xe2);
	}
	counts->all += characters;
	for (size_t at = 0; candidates && at < text.size;) {
		const CodePoint c = unicode_next(text, &at);
		const bool unspaced = lacks_spaces(c);

		counts->unspaced += unspaced;
		counts->ideographs += unspaced && c >= FIRST_IDEOGRAPH && (c < 0xff00 || c > 0xffff);
		counts->after_space += unspaced && unspaced_before && space_before;
		space_before = c == ' ';
		if (!space_before)
			unspaced_before = unspaced;
	}
}

double script_unspaced_share(ScriptCounts counts)
{
	const double others = (double)(counts.all - counts.unspaced) / CHARACTERS_IN_WORD;

	return counts.unspaced ? (double)counts.unspaced / ((double)counts.unspaced + others) : 0;
}

/* Thai has spaces between its phrases, which are far longer than this. */
bool script_is_segmented(ScriptCounts counts)
{
	enum { LONGEST_MEAN_WORD = 8 };

	return LONGEST_MEAN_WORD * counts.after_space > counts.unspaced;
}
