#include "data/example.h"

#include "base/unicode.h"
#include "layer/input.h"
#include "token/features.h"

static void spell(Example *e, const Model *m, Span token)
{
	if (!input_needs_words(m))
		return;
	buffer_add(&e->spelling, token);
	buffer_put(&e->spelling, ' ');
}

/* A token as the model knows it, valid until the next. */
static Span word_of(Example *e, const Model *m, Span token)
{
	if (!model_folds_case(m))
		return bare_word(token);
	e->lower.count = 0;
	unicode_lower(&e->lower, bare_word(token));
	return buffer_span(&e->lower);
}

void example_begin(Example *e, const Model *m)
{
	e->source.count = e->target.count = e->spelling.count = e->vectors.count = 0;
	e->word_numbers.count = 0;
	e->prompt = 0;
	table_clear(&e->copyable);
	ARRAY_PUSH(e->target, ID_BOS);
	if (!model_reads_source(m))
		spell(e, m, span_of(""));
}

void example_add_source(Example *e, const Model *m, Span token)
{
	const Span word = word_of(e, m, token);
	Id id = vocab_find(&m->vocab, word);

	if (id == ID_UNK && m->settings.pointer)
		id = vocab_size(&m->vocab) + table_add(&e->copyable, word);
	ARRAY_PUSH(e->source, id);
	spell(e, m, token);
}

void example_end_sentence(Example *e, const Model *m)
{
	if (model_task(m) != TASK_SENTENCES)
		return;
	ARRAY_PUSH(e->source, ID_EOS);
	spell(e, m, span_of(""));
}

void example_add_target(Example *e, const Model *m, Span token)
{
	const Span word = word_of(e, m, token);
	const Id id = vocab_find(model_outputs(m), word);
	const uint32_t copied = id == ID_UNK ? table_find(&e->copyable, word) : TABLE_ABSENT;

	ARRAY_PUSH(e->target, copied == TABLE_ABSENT ? id : vocab_size(&m->vocab) + copied);
	if (!model_reads_source(m))
		spell(e, m, token);
}

void example_read_source(Example *e, const Model *m, Span text)
{
	if (m->pretrained) {
		pretrained_cut(m->pretrained, text, &e->target, NULL);
		pretrained_cut(m->pretrained, span_of("\n"), &e->target, NULL);
		e->prompt = (int)e->target.count - 1;
		return;
	}
	for (Span token; span_token(&text, &token);)
		example_add_source(e, m, token);
}

void example_read_target(Example *e, const Model *m, Span text)
{
	if (m->pretrained) {
		pretrained_cut(m->pretrained, text, &e->target, &e->word_numbers);
		return;
	}
	for (Span token; span_token(&text, &token);)
		example_add_target(e, m, token);
}

void example_end_target(Example *e, const Model *m)
{
	if (!model_gives_labels(m))
		ARRAY_PUSH(e->target, ID_EOS);
}

Sequence example_item(Example *e, const Model *m, int unfed)
{
	Sequence item = {
		.ids = e->target.at, .to = (int)e->target.count - unfed, .asked = e->prompt, .vectors = e->vectors.at};

	if (model_reads_source(m)) {
		ARRAY_PUSH(e->source, ID_EOS);
		item.source = e->source.at;
		item.source_length = (int)e->source.count;
	}
	e->words.count = 0;
	for (Span rest = buffer_span(&e->spelling), word; rest.size && span_field(&rest, ' ', &word);)
		ARRAY_PUSH(e->words, word);
	item.words = e->words.at;
	item.word_count = (int)e->words.count;
	return item;
}

Span example_word(const Example *e, const Model *m, Id id)
{
	const Vocab *outputs = model_outputs(m);

	if (m->pretrained && id != ID_EOS)
		return pretrained_spelling(m->pretrained, id);
	return id < vocab_size(outputs) ? vocab_word(outputs, id) : table_key(&e->copyable, id - vocab_size(outputs));
}

void example_write(const Example *e, const Model *m, const Id *ids, size_t count, Buffer *text)
{
	if (m->pretrained) {
		pretrained_join(m->pretrained, ids, count, text);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		buffer_put(text, ' ');
		buffer_add(text, example_word(e, m, ids[i]));
	}
}

void example_free(Example *e)
{
	free(e->source.at);
	free(e->target.at);
	free(e->lower.at);
	free(e->spelling.at);
	free(e->words.at);
	free(e->word_numbers.at);
	free(e->vectors.at);
	table_free(&e->copyable);
}
