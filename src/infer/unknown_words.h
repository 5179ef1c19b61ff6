/* unknown_words.h: counts the words of a text that a model lacks, and says when they make its scores misleading.
 *
 * Start with {.vocab = v}, or with {0} for a model of pieces.
 */
#pragma once
#include "token/vocab.h"

typedef struct {
	const Vocab *vocab;
	size_t tokens, unknown;
	size_t examined;               /* the first of the unknown words */
	size_t other_case, punctuated; /* those among them that the model has in another case, or without punctuation */
	Buffer scratch;                /* the owner frees it */
} UnknownWords;

void unknown_words_add(UnknownWords *u, Span word, bool unknown);
/* `closed` is for a model that gives unknown words no probability. */
void unknown_words_warn(const UnknownWords *u, bool closed);
