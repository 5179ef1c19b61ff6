#include "metric/kept_texts.h"

static void keep_text(KeptTexts *c, WordIds text)
{
	ARRAY_RESERVE(c->words, c->words.count + text.count);
	memcpy(c->words.at + c->words.count, text.at, text.count * sizeof *text.at);
	c->words.count += text.count;
	ARRAY_PUSH(c->text_starts, c->words.count);
}

void kept_texts_add(Meter *m)
{
	KeptTexts *c = m->state;

	if (!c) {
		c = m->state = NEW(KeptTexts, 1);
		ARRAY_PUSH(c->text_starts, 0);
		ARRAY_PUSH(c->line_starts, 0);
	}
	keep_text(c, text_words(&m->pair->hyp));
	for (size_t r = 0; r < m->pair->ref_count; r++)
		keep_text(c, text_words(&m->pair->refs.at[r]));
	ARRAY_PUSH(c->line_starts, c->text_starts.count - 1);
}

void kept_texts_number(const KeptTexts *c, Id *numbers, int order, Numbering *numbering)
{
	numbering_clear(numbering);
	for (size_t text = 0; text + 1 < c->text_starts.count; text++)
		grams_extend(numbers + c->text_starts.at[text], kept_words(c, text), order, numbering);
}

void kept_texts_release(void *state)
{
	KeptTexts *c = state;

	free(c->words.at);
	free(c->text_starts.at);
	free(c->line_starts.at);
	free(c);
}
