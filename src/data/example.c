#include "data/example.h"

static bool has_source(const Example *e)
{
	return e->processor->task >= TASK_SEQ2SEQ;
}

void example_begin(Example *e, const Processor *processor)
{
	e->processor = processor;
	encoding_clear(&e->source);
	encoding_clear(&e->target);
	table_clear(&e->oov);
	e->prompt = MAX(0, processor->decoder_prompt.count - 1);
	e->vectors.count = 0;
	e->source.oov = e->target.oov = processor->copies ? &e->oov : NULL;
	e->source.adds_oov = true;
	(has_source(e) ? &e->source : &e->target)->keeps_words = processor->reads_words;
	if (has_source(e) && processor->tokenizer->adds_bos)
		encoding_add_id(&e->source, processor->tokenizer->bos);
	if (!processor->decoder_prompt.count)
		encoding_add_id(&e->target, processor->target_tokenizer->bos);
	for (int i = 0; i < processor->decoder_prompt.count; i++)
		encoding_add_id(&e->target, processor->decoder_prompt.ids[i]);
}

void example_add_source(Example *e, Span text)
{
	const Tokenizer *t = e->processor->tokenizer;

	t->encode(t, text, has_source(e) ? &e->source : &e->target);
	if (!has_source(e)) {
		t->encode(t, span_of("\n"), &e->target);
		e->prompt = (int)e->target.ids.count - 1;
	}
}

bool example_end_sentence(Example *e)
{
	if (e->processor->task == TASK_EXTRACT)
		encoding_add_id(&e->source, e->processor->tokenizer->eos);
	return e->processor->task == TASK_EXTRACT;
}

void example_add_target(Example *e, Span text)
{
	e->processor->target_tokenizer->encode(e->processor->target_tokenizer, text, &e->target);
}

void example_end_target(Example *e)
{
	if (!task_gives_labels(e->processor->task))
		encoding_add_id(&e->target, e->processor->target_tokenizer->eos);
}

Sequence example_sequence(Example *e, int unfed)
{
	Encoding *read = has_source(e) ? &e->source : &e->target;

	if (has_source(e))
		encoding_add_id(&e->source, e->processor->tokenizer->eos);
	encoding_finish(read);
	return (Sequence){.ids = e->target.ids.at,
	                  .to = (int)e->target.ids.count - unfed,
	                  .asked = e->prompt,
	                  .source = has_source(e) ? e->source.ids.at : NULL,
	                  .source_length = (int)e->source.ids.count,
	                  .words = read->words.at,
	                  .word_count = (int)read->words.count,
	                  .vectors = e->vectors.at};
}

static void hide_words(Encoding *field, const Tokenizer *t, const bool *hidden)
{
	for (size_t i = 0; i < field->ids.count; i++) {
		Id *id = &field->ids.at[i];

		if (*id >= t->size || !hidden[*id])
			continue;
		const Span word = t->token(t, *id);
		const uint32_t number = !field->oov       ? TABLE_ABSENT
		                        : field->adds_oov ? table_add(field->oov, word)
		                                          : table_find(field->oov, word);

		*id = number == TABLE_ABSENT ? t->unk : t->size + number;
	}
}

void example_hide_words(Example *e, const bool *hidden)
{
	if (!hidden)
		return;
	hide_words(&e->source, e->processor->tokenizer, hidden);
	hide_words(&e->target, e->processor->tokenizer, hidden);
}

Span example_token(const Example *e, Id id)
{
	const Tokenizer *t = e->processor->target_tokenizer;

	return id == t->eos ? span_of("</s>") : id < t->size ? t->token(t, id) : table_key(&e->oov, id - t->size);
}

void example_free(Example *e)
{
	encoding_free(&e->source);
	encoding_free(&e->target);
	table_free(&e->oov);
	free(e->vectors.at);
}
