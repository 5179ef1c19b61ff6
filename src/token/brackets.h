/* brackets.h: whether the brackets of a text of whole words pair off. */
#pragma once
#include "token/vocab.h"

enum { BRACKET_KINDS = 3, DEEPEST_BRACKET = 64, NO_BRACKET = -1, BROKEN_BRACKETS = -2 };

/* Round, square and curly. A kind that the vocabulary lacks either half of has ID_BOS for both. */
typedef struct {
	Id open[BRACKET_KINDS], close[BRACKET_KINDS];
} Brackets;

Brackets brackets_of(const Vocab *words);
/* The kind of the innermost that is left open, or NO_BRACKET. BROKEN_BRACKETS if one closes nothing or another kind, or
 * if they nest too deep. The ids have no bos.
 */
int brackets_open(const Brackets *b, const Id *ids, size_t count);
