/* truecase.h: capitals for the output of a model that knows its words in lower case alone. */
#pragma once
#include "token/encoding.h"

/* All but the first read words in lower case. CASE_LEARNT needs no truecaser: see piece_tokenizer.h. */
enum { CASE_EXACT, CASE_USUAL, CASE_SENTENCE, CASE_TITLE, CASE_LEARNT };

typedef struct {
	int style;
	Vocab spellings; /* the usual one of each word, by id */
} Truecaser;

/* Appends the word `lower`, which follows `previous` ({0} at the start). It keeps capitals that it has inside a
 * sentence of the source, and otherwise takes its usual spelling.
 */
void truecase(const Truecaser *t, const Encoding *source, Id id, Span lower, Span previous, Buffer *text);
