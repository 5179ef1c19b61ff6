/* abbreviations.h: the word lists by which a full stop is told from the end of a sentence.
 *
 * They cover English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Czech, the Nordic languages, Russian
 * and Ukrainian at once, so they leave out any abbreviation that is a common word in another of these. Case is ignored.
 */
#pragma once
#include "base/span.h"

typedef enum {
	ABBREVIATION_NONE,
	ABBREVIATION_LEADING,  /* leads on to another word: Mr., bzw. */
	ABBREVIATION_TRAILING, /* may also be the last word of a sentence: etc., usw. */
	ABBREVIATION_NUMBERED, /* is an ordinary word unless a number follows: No., Art. */
} Abbreviation;

Abbreviation abbreviation_kind(Span word); /* without its last full stop */
/* Whether the word is seldom part of a name, so that its capital shows that a sentence starts. */
bool abbreviation_is_starter(Span word);
/* Whether a number with a full stop between these words is a German ordinal, as in "am 3. Tag" and "3. Mai". */
bool abbreviation_is_ordinal(Span before, Span after);
