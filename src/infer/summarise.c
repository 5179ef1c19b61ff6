#include "infer/summarise.h"

#include "base/unicode.h"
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
	                  .textrank = options.ranking == RANK_TEXTRANK ? textrank_new() : NULL};
	if (p)
		s->prompts = prompt_reader(p->processor, verbatim);
	return s;
}

static const char *find_mark(Span text)
{
	return memmem(text.data, text.size, SENTENCE_MARK, strlen(SENTENCE_MARK));
}

static void cut_at_marks(SpanList *sentences, Span text)
{
	sentences->count = 0;
	for (const char *mark = text.data; mark;) {
		mark = find_mark(text);
		const Span sentence = unicode_strip((Span){text.data, mark ? (size_t)(mark - text.data) : text.size});

		if (sentence.size)
			ARRAY_PUSH(*sentences, sentence);
		if (mark)
			text = span_skip(text, (size_t)(mark - text.data) + strlen(SENTENCE_MARK));
	}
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

const char *summarise(Summariser *s, Span text, Buffer *out)
{
	const bool marked = find_mark(text);
	const size_t start = out->count;

	if (marked)
		cut_at_marks(&s->sentences, text);
	else
		sentences_split(&s->sentences, text, NULL);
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
