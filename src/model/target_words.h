/* target_words.h: the words of a model's training targets, each as its run of ids. */
#pragma once
#include "io/frame.h"
#include "token/vocab.h"

/* A name has a capital or a digit. */
typedef enum { WORD_PLAIN, WORD_NAME, WORD_KINDS } WordKind;

typedef struct {
	uint32_t count;
	uint32_t *starts; /* [count + 1] of each word in `ids` */
	Id *ids;          /* the words rise as in a dictionary, and none is empty */
	/* Of each kind: the new words that targets copy, over those in as much of the sources' text. */
	float copy_rates[WORD_KINDS];
} TargetWords;

static inline IdList target_word(const TargetWords *w, uint32_t number)
{
	return (IdList){.at = w->ids + w->starts[number], .count = w->starts[number + 1] - w->starts[number]};
}

int ids_compare(IdList a, IdList b); /* as strcmp does */
bool ids_start(IdList ids, IdList prefix);
uint32_t target_words_seek(const TargetWords *w, IdList prefix); /* the first that is not below it, or `count` */

void target_words_store(const TargetWords *w, FrameWriter *out); /* borrows the arrays */
TargetWords *target_words_load(const Frame *f);                  /* NULL if there are none; damaged ones exit */
void target_words_free(TargetWords *w);                          /* NULL is allowed */
