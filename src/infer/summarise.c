#include "infer/summarise.h"

#include "base/unicode.h"
#include "infer/predictor.h"
#include "infer/prompt.h"
#include "infer/ranking.h"
#include "infer/textrank.h"

enum { USUAL_SENTENCES = 3 };

struct Summariser {
	SummaryOptions options;
	TextRank *textrank;
	PromptReader prompts; /* with the model */
	Example example;
	Tape tape;
	SpanList sentences;
	ARRAY(double) scores;
	Ranker ranker;
};

Summariser *summariser_new(const Model *m, SummaryOptions options, bool verbatim)
{
	Summariser *s = NEW(Summariser, 1);

	if (!options.sentences && !options.words && options.ratio == 0)
		options.sentences = m ? m->generation.sentences : USUAL_SENTENCES;
	*s = (Summariser){.options = options, .textrank = options.ranking == RANK_TEXTRANK ? textrank_new() : NULL};
	if (m)
		s->prompts = prompt_reader(m, verbatim);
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

static void keep_score(void *scores, const Distribution *prediction)
{
	((double *)scores)[prediction->question.position] = prediction->p[LABEL_CHOSEN];
}

static bool score_by_model(Summariser *s)
{
	const Model *m = s->prompts.model;
	Example *e = &s->example;
	Cache state = {0};

	example_begin(e, m);
	for (size_t i = 0; i < s->sentences.count; i++) {
		if (i)
			example_end_sentence(e, m);
		prompt_read(&s->prompts, s->sentences.at[i], e, NULL);
		ARRAY_PUSH(e->target, LABEL_LEFT); /* only holds the place: the model reads no labels */
	}
	if (e->source.count > (size_t)model_longest_text(m))
		return false;
	Sequence item = example_item(e, m, 1);

	item.state = &state;
	predict(m, &s->tape, &item, 1, keep_score, s->scores.at, true);
	state_free(&state);
	return true;
}

static const char *score_sentences(Summariser *s)
{
	ARRAY_RESERVE(s->scores, s->sentences.count);
	if (s->options.ranking == RANK_MODEL)
		return score_by_model(s) ? NULL : PROMPT_TOO_LONG;
	if (s->options.ranking == RANK_TEXTRANK && s->sentences.count > TEXTRANK_MOST_SENTENCES)
		return "too many sentences for textrank (see Choosing sentences in gen(1))";
	if (s->options.ranking == RANK_TEXTRANK)
		textrank_score(s->textrank, s->sentences, s->scores.at);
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
	const size_t wanted = o.words       ? count
	                      : o.sentences ? (size_t)o.sentences
	                                    : (size_t)MAX(1, lround(o.ratio * (double)count));
	size_t words_left = o.words ? (size_t)o.words : SIZE_MAX;

	const size_t *order = rank_sentences(&s->ranker, s->sentences, s->scores.at, o.no_repeat);
	for (size_t rank = 0; rank < count; rank++) {
		Span *sentence = &s->sentences.at[order[rank]];

		*sentence = rank < wanted ? first_words(*sentence, &words_left) : (Span){0};
	}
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
	tape_free(&s->tape);
	free(s->sentences.at);
	free(s->scores.at);
	ranker_free(&s->ranker);
	free(s);
}
