/* kept_texts.h: the words of every line, for metrics that weigh an n-gram by how rare it is in all the references. */
#pragma once
#include "metric/grams.h"
#include "metric/metric.h"

/* A line's texts are its hypothesis and then its references. */
typedef struct {
	IdList words;              /* of all texts, end to end */
	ARRAY(size_t) text_starts; /* in `words`, and lastly its size */
	ARRAY(size_t) line_starts; /* in `text_starts`, and lastly the number of texts */
} KeptTexts;

void kept_texts_add(Meter *m); /* adds the current line to the KeptTexts that is the meter's state */
void kept_texts_release(void *state);

/* The members of a metric that measures with kept_texts_add. */
#define METRIC_KEEPS_TEXTS .release = kept_texts_release, .remembers = true

static inline WordIds kept_words(const KeptTexts *c, size_t text)
{
	const size_t *start = &c->text_starts.at[text];

	return (WordIds){c->words.at + start[0], start[1] - start[0]};
}

/* The text's n-grams, where `numbers` has that of the n-gram that starts at each of the kept words. */
static inline WordIds kept_grams(const KeptTexts *c, const Id *numbers, size_t text, int order)
{
	return (WordIds){numbers + c->text_starts.at[text], grams_count(kept_words(c, text), order)};
}

/* Fills `numbers` for this order, as grams_extend does for one text. It empties the numbering first. */
void kept_texts_number(const KeptTexts *c, Id *numbers, int order, Numbering *numbering);
