#include "metric/pair.h"

#include "metric/grams.h"

Pair *pair_new(Tokenization tok, TokenizeSettings settings)
{
	Pair *p = NEW(Pair, 1);

	p->tokenizer = metric_tokenizer_new(tok, settings);
	p->by_sentence = tok != TOKENIZE_BLEU && tok != TOKENIZE_NIST;
	return p;
}

/* The text up to its first sentence mark. memchr is far quicker than memmem. */
static Span first_sentence(Span text)
{
	const char *end = text.data + text.size;

	for (const char *at = text.data; (at = memchr(at, SENTENCE_MARK[0], (size_t)(end - at))); at++)
		if (span_starts((Span){at, (size_t)(end - at)}, SENTENCE_MARK))
			return (Span){text.data, (size_t)(at - text.data)};
	return text;
}

static void set_text(Pair *p, WordText *t, Span rest)
{
	ARRAY_RESERVE(t->ids, 1);
	t->ids.count = t->sentence_ends.count = 0;
	while (rest.size) {
		const Span sentence = p->by_sentence ? first_sentence(rest) : rest;
		const size_t before = t->ids.count;

		metric_tokenize(p->tokenizer, sentence, &p->lexicon, &t->ids);
		if (t->ids.count > before)
			ARRAY_PUSH(t->sentence_ends, t->ids.count);
		rest = span_skip(rest, MIN(sentence.size + strlen(SENTENCE_MARK), rest.size));
	}
}

void pair_set(Pair *p, Span hyp, const Span *refs, size_t ref_count)
{
	while (p->refs.count < ref_count)
		ARRAY_PUSH(p->refs, (WordText){0});
	p->ref_count = ref_count;
	p->overlap.orders = 0;
	set_text(p, &p->hyp, hyp);
	for (size_t i = 0; i < ref_count; i++)
		set_text(p, &p->refs.at[i], refs[i]);
	pair_cover_lexicon(p);
}

uint8_t *pair_flags(Pair *p, size_t count)
{
	ARRAY_RESERVE(p->flags, count);
	return memset(p->flags.at, 0, count);
}

void pair_cover_lexicon(Pair *p)
{
	while (p->by_word.count < lexicon_size(&p->lexicon))
		ARRAY_PUSH(p->by_word, 0);
}

WordIds text_number_grams(WordText *t, int order, Numbering *numbers)
{
	ARRAY_RESERVE(t->grams, t->ids.count);
	grams_extend(t->grams.at, text_words(t), order, numbers);
	return (WordIds){t->grams.at, grams_count(text_words(t), order)};
}

size_t pair_distinct_grams(Pair *p, int order)
{
	for (int n = 1; n <= order; n++) {
		numbering_clear(&p->grams);
		text_number_grams(&p->hyp, n, &p->grams);
	}
	return p->grams.count;
}

static void free_text(WordText *t)
{
	free(t->ids.at);
	free(t->sentence_ends.at);
	free(t->grams.at);
}

void pair_free(Pair *p)
{
	metric_tokenizer_free(p->tokenizer);
	lexicon_free(&p->lexicon);
	free_text(&p->hyp);
	for (size_t i = 0; i < p->refs.count; i++)
		free_text(&p->refs.at[i]);
	free(p->refs.at);
	free(p->by_word.at);
	free(p->bits.at);
	free(p->flags.at);
	numbering_free(&p->grams);
	free(p);
}
