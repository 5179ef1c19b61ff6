/* target_words.h: the words of a model's training targets, and how readily those copy a word that is new. */
#pragma once
#include "token/piece_lexicon.h"

/* A name has a capital or a digit. */
typedef enum { WORD_PLAIN, WORD_NAME, WORD_KINDS } WordKind;

typedef struct {
	PieceLexicon lexicon; /* in a model of whole words, each has one piece */
	/* Of each kind: the new words that targets copy, over those in as much of the sources' text. */
	float copy_rates[WORD_KINDS];
} TargetWords;

void target_words_store(const TargetWords *w, FrameWriter *out); /* borrows the arrays */
TargetWords *target_words_load(const Frame *f, Id vocab_size);   /* NULL if there are none; damaged ones exit */
void target_words_free(TargetWords *w);                          /* NULL is allowed */
