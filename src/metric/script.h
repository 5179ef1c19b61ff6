/* script.h: how much of a text is in scripts that put no spaces between words. */
#pragma once
#include "base/unicode.h"

/* Counts of characters. {0} has seen nothing. */
typedef struct {
	size_t all;
	size_t unspaced;
	size_t ideographs;  /* among the unspaced */
	size_t after_space; /* unspaced characters that a space parts from another, as a segmenter leaves them */
} ScriptCounts;

/* Whether the character is Chinese, Japanese, Thai, Lao, Khmer or Burmese. */
bool script_is_unspaced(CodePoint character);
/* Whether sacreBLEU's zh tokenizer makes a word of the character. */
bool script_is_zh_token(CodePoint character);

void script_count(ScriptCounts *counts, Span text);
/* The share of the words that are unspaced, where each such character is a word, and so are any six others. */
double script_unspaced_share(ScriptCounts counts);
/* Whether the unspaced text has had spaces put between its words. */
bool script_is_segmented(ScriptCounts counts);

static inline bool script_is_ascii(Span text)
{
	unsigned char all = 0;

	for (size_t i = 0; i < text.size; i++)
		all |= (unsigned char)text.data[i];
	return all < 0x80;
}
