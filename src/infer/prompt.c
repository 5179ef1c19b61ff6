#include "infer/prompt.h"

#include "base/unicode.h"
#include "token/features.h"

PromptReader prompt_reader(const Model *m, bool verbatim)
{
	return (PromptReader){.model = m,
	                      .verbatim = verbatim,
	                      .lower = !verbatim && !model_folds_case(m) && !vocab_has_capitals(&m->vocab),
	                      .cutter.keep_case = true};
}

static void add_token(PromptReader *r, Span typed, Example *e, Buffer *echo)
{
	const Model *m = r->model;
	Span token = typed;

	if (r->lower) {
		r->lowered.count = 0;
		unicode_lower(&r->lowered, bare_word(typed));
		buffer_add(&r->lowered, span_skip(typed, bare_word(typed).size));
		token = buffer_span(&r->lowered);
	}
	(model_reads_source(m) ? example_add_source : example_add_target)(e, m, token);
	if (echo) {
		buffer_add(echo, vocab_find(&m->vocab, token) == ID_UNK ? typed : token);
		buffer_put(echo, ' ');
	}
}

static bool stays_whole(const PromptReader *r, Span word)
{
	return r->verbatim || model_task(r->model) == TASK_LABEL || bare_word(word).size < word.size ||
	       vocab_find(&r->model->vocab, word) != ID_UNK;
}

static bool all_stay_whole(const PromptReader *r, Span text)
{
	for (Span word; span_token(&text, &word);)
		if (!stays_whole(r, word))
			return false;
	return true;
}

/* The bytes in a word's tokens: cutting drops white space, spells " with two characters, and changes nothing else. */
static ptrdiff_t cut_size(Span word)
{
	ptrdiff_t size = 0;

	for (Span part; unicode_split(&word, &part);)
		for (size_t i = 0; i < part.size; i++)
			size += part.data[i] == '"' ? 2 : 1;
	return size;
}

/* The line is cut whole, because where a word is cut depends on its neighbours, and then matched up with its words. */
void prompt_read(PromptReader *r, Span text, Example *e, Buffer *echo)
{

	if (!r->verbatim)
		text = unicode_compose(&r->composed, text);
	r->cut.count = 0;
	if (!all_stay_whole(r, text))
		words_tokenize(&r->cutter, text, &r->cut);
	for (Span tokens = buffer_span(&r->cut), word, token; span_token(&text, &word);) {
		const bool kept = stays_whole(r, word);

		if (kept)
			add_token(r, word, e, echo);
		for (ptrdiff_t left = cut_size(word); left > 0 && span_token(&tokens, &token);
		     left -= (ptrdiff_t)token.size)
			if (!kept)
				add_token(r, token, e, echo);
	}
}

void prompt_reader_free(PromptReader *r)
{
	words_free(&r->cutter);
	free(r->composed.at);
	free(r->cut.at);
	free(r->lowered.at);
}
