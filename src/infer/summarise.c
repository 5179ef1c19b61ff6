#include "infer/summarise.h"

#include "base/unicode.h"
#include "infer/document.h"
#include "infer/prompt.h"
#include "infer/ranking.h"
#include "infer/textrank.h"
#include "layer/sigmoid_head.h"

struct Summariser {
	SummaryOptions options;
	TextRank *textrank;
	Predictor *predictor;
	PromptReader prompts; /* for the predictor */
	Example example;
	SpanList sentences;
	ARRAY(double) scores;
	Ranker ranker;
	SpanList chosen; /* for each sentence, the part of it that the summary has */
};

Summariser *summariser_new(Predictor *p, SummaryOptions options, bool verbatim)
{
	Summariser *s = NEW(Summariser, 1);

	*s = (Summariser){.predictor = p,
	                  .options = options,
	                  .textrank = options.ranking == RANK_TEXTRANK ? textrank_new(options.encoder) : NULL};
	if (p)
		s->prompts = prompt_reader(p->processor, verbatim);
	return s;
}

static void keep_score(void *scores, const Distribution *d)
{
	((double *)scores)[d->position.index] = d->p[LABEL_CHOSEN];
}

/* The extractor classifies all the sentences in one step. It reads no labels, so those given only hold the places. */
static bool score_by_model(Summariser *s)
{
	Predictor *p = s->predictor;
	Example *e = &s->example;

	example_begin(e, p->processor);
	for (size_t i = 0; i < s->sentences.count; i++) {
		if (i)
			example_end_sentence(e);
		prompt_read(&s->prompts, s->sentences.at[i], e, NULL);
		encoding_add_id(&e->target, LABEL_LEFT);
	}
	if (example_is_too_long(e))
		return false;
	Sequence sequence = example_sequence(e, 1);

	sequence.cache = predictor_start(p);
	p->step(p, &sequence, 1, (Receiver){.receive = keep_score, .context = s->scores.at, .in_order = true});
	predictor_end(p, sequence.cache);
	return true;
}

/* Copies of a sentence would vote for one another, so the graph has each once, and they all get its score. */
static void score_by_textrank(Summariser *s)
{
	SentenceSet set = {0};
	SpanList distinct = {0};
	uint32_t *numbers = NEW(uint32_t, s->sentences.count);

	for (size_t i = 0; i < s->sentences.count; i++) {
		numbers[i] = sentence_set_add(&set, s->sentences.at[i]);
		if (numbers[i] == distinct.count)
			ARRAY_PUSH(distinct, s->sentences.at[i]);
	}
	textrank_score(s->textrank, distinct, s->scores.at);
	for (size_t i = s->sentences.count; i--;) /* from the last, since numbers[i] <= i */
		s->scores.at[i] = s->scores.at[numbers[i]];
	sentence_set_free(&set);
	free(distinct.at);
	free(numbers);
}

static const char *score_sentences(Summariser *s)
{
	ARRAY_RESERVE(s->scores, s->sentences.count);
	if (s->options.ranking == RANK_MODEL)
		return score_by_model(s) ? NULL : PROMPT_TOO_LONG;
	if (s->options.ranking == RANK_TEXTRANK && s->sentences.count > TEXTRANK_MOST_SENTENCES)
		return "too many sentences for textrank (see Choosing sentences in gen(1))";
	if (s->options.ranking == RANK_TEXTRANK)
		score_by_textrank(s);
	for (size_t i = 0; s->options.ranking == RANK_LEAD && i < s->sentences.count; i++)
		s->scores.at[i] = 1 / (double)(i + 1);
	return NULL;
}

/* The start of a sentence that `*left` more words allow, which it counts down. */
static Span first_words(Span sentence, size_t *left)
{
	Span rest = sentence, word;

	while (*left && unicode_split(&rest, &word))
		--*left;
	return (Span){sentence.data, (size_t)(rest.data - sentence.data)};
}

/* Empties the sentences that are not chosen, and cuts the last one chosen to the number of words. */
static void choose_best_sentences(Summariser *s)
{
	const SummaryOptions o = s->options;
	const size_t count = s->sentences.count;
	const size_t wanted = o.words       ? (size_t)o.words
	                      : o.sentences ? (size_t)o.sentences
	                                    : (size_t)MAX(1, lround(o.ratio * (double)count));
	size_t words_left = o.words ? (size_t)o.words : SIZE_MAX;

	rank_sentences(&s->ranker, s->sentences, s->scores.at, o.no_repeat, wanted);
	ARRAY_RESERVE(s->chosen, count);
	memset(s->chosen.at, 0, count * sizeof *s->chosen.at);
	for (const size_t *i = s->ranker.order.at; i < s->ranker.order.at + s->ranker.order.count; i++)
		s->chosen.at[*i] = first_words(s->sentences.at[*i], &words_left);
	memcpy(s->sentences.at, s->chosen.at, count * sizeof *s->chosen.at);
}

/* In prose as written, a sentence with no stop is a heading or a fragment. They are left out unless they are nearly all
 * that there is. A text whose stops stand alone is in tokens, and keeps everything.
 */
static void drop_headings(SpanList *sentences)
{
	enum { MOST_PER_SENTENCE = 4 };
	size_t whole = 0, loose = 0;

	for (const Span *sentence = sentences->at; sentence < sentences->at + sentences->count; sentence++) {
		whole += ends_with_stop(*sentence);
		loose += has_loose_stop(*sentence);
	}
	if (2 * loose >= whole || sentences->count - whole > MOST_PER_SENTENCE * whole)
		return;
	whole = 0;
	for (size_t i = 0; i < sentences->count; i++)
		if (ends_with_stop(sentences->at[i]))
			sentences->at[whole++] = sentences->at[i];
	sentences->count = whole;
}

const char *summarise(Summariser *s, Span text, Buffer *out)
{
	const bool marked = document_is_marked(text);
	const size_t start = out->count;

	document_sentences(&s->sentences, text);
	if (marked && s->options.ranking != RANK_MODEL && !s->options.scores)
		drop_headings(&s->sentences);
	const char *fault = s->sentences.count ? score_sentences(s) : NULL;

	if (fault || !s->sentences.count)
		return fault;
	if (!s->options.scores)
		choose_best_sentences(s);
	for (size_t i = 0; i < s->sentences.count; i++) {
		if (out->count > start && s->sentences.at[i].size)
			buffer_add(out, span_of(marked && !s->options.scores ? " " SENTENCE_MARK " " : " "));
		if (s->options.scores)
			buffer_printf(out, "%.6f", s->scores.at[i]);
		else
			buffer_add(out, s->sentences.at[i]);
	}
	return NULL;
}

void summariser_free(Summariser *s)
{
	if (s->textrank)
		textrank_free(s->textrank);
	prompt_reader_free(&s->prompts);
	example_free(&s->example);
	free(s->sentences.at);
	free(s->scores.at);
	free(s->chosen.at);
	ranker_free(&s->ranker);
	free(s);
}
