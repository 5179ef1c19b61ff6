#include "infer/prompt.h"

#include "base/unicode.h"
#include "token/features.h"
#include "token/piece_tokenizer.h"

PromptReader prompt_reader(const Processor *p, bool verbatim)
{
	const Tokenizer *t = p->tokenizer;

	return (PromptReader){.processor = p,
	                      .verbatim = verbatim,
	                      .lower = !verbatim && t->words && !t->truecaser && !vocab_has_capitals(t->words),
	                      .cutter.keep_case = true};
}

static void add_text(const PromptReader *r, Span text, Example *e)
{
	(task_takes_pairs(r->processor->task) ? example_add_source : example_add_target)(e, text);
}

static void add_token(PromptReader *r, Span typed, Example *e, Buffer *echo)
{
	const Tokenizer *t = r->processor->tokenizer;

	if (r->lower) {
		lower_word(&r->lowered, typed);
		buffer_add(&r->lowered, span_skip(typed, bare_word(typed).size));
	}
	const Span token = r->lower ? buffer_span(&r->lowered) : typed;

	add_text(r, token, e);
	if (echo)
		buffer_add_word(echo, t->cuts_words || vocab_find(t->words, token) != ID_UNK ? token : typed);
}

static bool stays_whole(const PromptReader *r, Span word)
{
	const Tokenizer *t = r->processor->tokenizer;

	return r->verbatim || r->processor->task == TASK_TAGGING || bare_word(word).size < word.size ||
	       (t->cuts_words ? piece_is_whole_word(t, word) : vocab_find(t->words, word) != ID_UNK);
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

/* A piece carries the space before its word, so a model has met a space alone only before rare words. */
static Span without_final_space(Span text)
{
	for (size_t at = text.size; at && unicode_is_space(unicode_previous(text, &at));)
		text.size = at;
	return text;
}

/* The line is cut whole, because where a word is cut depends on its neighbours, and then matched up with its words. */
void prompt_read(PromptReader *r, Span text, Example *e, Buffer *echo)
{
	if (!r->processor->tokenizer->words) {
		text = without_final_space(text);
		add_text(r, text, e);
		if (echo)
			buffer_add(echo, text);
		return;
	}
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
