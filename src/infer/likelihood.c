#include "infer/likelihood.h"

#include "data/stream.h"
#include "infer/job_pool.h"
#include "infer/predictor.h"
#include "infer/running_predictor.h"
#include "infer/score_batch.h"
#include "infer/unknown_words.h"
#include "token/features.h"
#include "token/template.h"
#include "token/unknown_cost.h"

struct Likelihood {
	Predictor *predictor;
	JobPool *pool; /* or NULL */
	Reader *text;
	bool rank;
	const char *source_template;
	Buffer filled;
	ScoreBatch batch;                    /* of lines, handed out one by one */
	Buffer targets[MAX_BATCH_SEQUENCES]; /* as written */
	int next;
	size_t next_score;
	ARRAY(TokenScore) tokens;
	UnknownWords unknown;
};

static JobRunner score_job;

Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank)
{
	Likelihood *l = NEW(Likelihood, 1);

	l->predictor = predictor_open(model_path, (LoadOptions){.precision = precision});
	if (l->predictor->processor->task == TASK_EXTRACT)
		fail("%s chooses sentences: score what gen gives with it, by ROUGE", model_path);
	l->text = text;
	l->rank = rank;
	l->source_template = l->predictor->processor->source_template;
	l->unknown.vocab = l->predictor->processor->target_tokenizer->words;
	if (l->unknown.vocab)
		reader_expect_words(text);
	if (rank || !l->predictor->probability) /* looking up n-grams is faster than sending lines */
		l->pool = job_pool_new(score_job, l);
	return l;
}

void likelihood_set_template(Likelihood *l, const char *pattern)
{
	if (!task_takes_pairs(l->predictor->processor->task))
		fail_usage("--template needs a model that scores a source and its target");
	l->source_template = pattern;
}

/* Fills the batch's next example with a line that came from `in`. */
static Example *read_example(Likelihood *l, const Reader *in, Span line)
{
	const Processor *p = l->predictor->processor;
	const bool pair = task_takes_pairs(p->task);
	Example *e = &l->batch.examples[l->batch.count];
	Span source = span_of(""), target = source;

	if (pair && stream_line_fields(line) && (!span_field(&line, '\t', &source) || !line.data))
		reader_fail(in, "expected a source and its target, found 1 field");
	if (span_field(&line, '\t', &target) && line.data)
		reader_fail(in, "too many fields: this model scores %s", pair ? "a source and its target" : "one");
	l->targets[l->batch.count].count = 0;
	buffer_add(&l->targets[l->batch.count], target);
	example_begin(e, p);
	if (pair)
		example_add_source(e, template_fill(&l->filled, l->source_template, source));
	example_add_target(e, target);
	if (example_is_too_long(e))
		reader_fail(in, "this model reads at most %d %s", p->max_words,
		            p->tokenizer->words ? "words" : "pieces");
	if (task_gives_labels(p->task) && e->source.ids.count != e->target.ids.count - 1)
		reader_fail(in, "%zu words have %zu labels", e->source.ids.count, e->target.ids.count - 1);
	example_end_target(e);
	return e;
}

void likelihood_set_running(Likelihood *l, Reader *earlier)
{
	const Processor *p = l->predictor->processor;

	if (task_takes_pairs(p->task))
		fail_usage("running text needs a language model, and this one scores a source and its target");
	if (!p->tokenizer->words)
		fail_usage("a pretrained model reads a running text by itself: tok --whole --style raw puts it on one "
		           "line");
	l->predictor = running_predictor_new(l->predictor);
	job_pool_free(l->pool); /* each line now depends on those before it */
	l->pool = NULL;
	if (earlier)
		reader_expect_words(earlier);
	for (Span line; earlier && reader_line(earlier, &line);) {
		const IdList ids = read_example(l, earlier, line)->target.ids;

		running_predictor_read(l->predictor, ids.at + 1, ids.count - 1);
	}
}

/* Fills the batch from the input. If `lines` is not NULL it gets them too, each ended by an LF. */
static void read_batch(Likelihood *l, Buffer *lines)
{
	score_batch_clear(&l->batch);
	for (Span line; !score_batch_is_full(&l->batch, l->predictor) && reader_line(l->text, &line);) {
		score_batch_add(&l->batch, example_sequence(read_example(l, l->text, line), 1));
		if (lines) {
			buffer_add(lines, line);
			buffer_put(lines, '\n');
		}
	}
}

/* Fills the batch again with lines that read_batch has accepted. */
static void restore_batch(Likelihood *l, Span lines)
{
	score_batch_clear(&l->batch);
	for (Span line; lines.size && span_field(&lines, '\n', &line);)
		score_batch_add(&l->batch, example_sequence(read_example(l, l->text, line), 1));
}

static void score_job(void *context, Span lines, Buffer *result)
{
	Likelihood *l = context;
	size_t count = 0;

	restore_batch(l, lines);
	score_batch_run(&l->batch, l->predictor, l->rank);
	for (int i = 0; i < l->batch.count; i++)
		count += (size_t)(l->batch.sequences[i].to - l->batch.sequences[i].asked);
	buffer_add(result, (Span){.data = (const char *)l->batch.scores.at, .size = count * sizeof(TargetScore)});
}

/* Reads ahead until the pool is full, and leaves its oldest batch with its scores, or at the end an empty one. */
static void take_shared_batch(Likelihood *l)
{
	Buffer ahead = {0};
	Span lines, scores;

	do {
		ahead.count = 0;
		read_batch(l, &ahead);
	} while (ahead.count && job_pool_add(l->pool, buffer_span(&ahead)));
	free(ahead.at);
	if (!job_pool_take(l->pool, &lines, &scores))
		return;
	restore_batch(l, lines);
	ARRAY_RESERVE(l->batch.scores, l->batch.tokens);
	memcpy(l->batch.scores.at, scores.data, scores.size);
}

static void score_lines(Likelihood *l)
{
	l->next_score = l->next = 0;
	if (l->pool) {
		take_shared_batch(l);
		return;
	}
	read_batch(l, NULL);
	score_batch_run(&l->batch, l->predictor, l->rank);
}

/* Counts the line's words, and returns the cost of spelling those that are unknown or have an unknown piece. */
static double account_for_words(Likelihood *l, Span text)
{
	const TokenScore *t = l->tokens.at, *end = t + l->tokens.count;
	double nats = 0;

	for (Span word; t < end && span_token(&text, &word);) {
		bool unknown = t->unknown;

		while (++t < end && t->continues)
			unknown |= t->unknown;
		word = l->unknown.vocab ? bare_word(word) : word;
		unknown_words_add(&l->unknown, word, unknown);
		nats += unknown ? unknown_word_nats(word) : 0;
	}
	return nats;
}

bool likelihood_line(Likelihood *l, MetricInput *line)
{
	if (l->next == l->batch.count)
		score_lines(l);
	if (l->next == l->batch.count)
		return false;
	const Tokenizer *tokenizer = l->predictor->processor->target_tokenizer;
	const Sequence *s = &l->batch.sequences[l->next];
	const Example *e = &l->batch.examples[l->next];
	const int *numbers = e->target.word_numbers.at;
	const Span text = buffer_span(&l->targets[l->next++]);
	Span rest = text, word;

	l->tokens.count = 0;
	for (int i = s->asked + 1; i <= s->to; i++) {
		const TargetScore score = l->batch.scores.at[l->next_score++];
		const bool unknown = s->ids[i] == tokenizer->unk;

		/* A model that has learnt its own subwords is scored by the word, as one of whole words is. */
		if (tokenizer->cuts_words && i > s->asked + 1 && numbers[i] == numbers[i - 1]) {
			TokenScore *whole = &l->tokens.at[l->tokens.count - 1];

			whole->log_probability += logf(score.probability);
			whole->best &= score.best;
			continue;
		}
		if (!tokenizer->words || !span_token(&rest, &word))
			word = example_token(e, s->ids[i]);
		ARRAY_PUSH(l->tokens,
		           (TokenScore){.word = word,
		                        .log_probability = unknown && likelihood_is_closed(l) ? -INFINITY
		                                                                              : logf(score.probability),
		                        .unknown = unknown,
		                        .best = score.best,
		                        .continues = i > s->asked + 1 && numbers[i] == numbers[i - 1]});
	}
	*line = (MetricInput){.predictions = l->tokens.at,
	                      .prediction_count = l->tokens.count,
	                      .hyp = text,
	                      .spelling_nats = account_for_words(l, text)};
	return true;
}

bool likelihood_is_closed(const Likelihood *l)
{
	return l->predictor->closed_vocabulary;
}

bool likelihood_ignores_case(const Likelihood *l)
{
	const Tokenizer *tokenizer = l->predictor->processor->target_tokenizer;
	Encoding probe = {0};

	if (tokenizer->words)
		return tokenizer->truecaser != NULL;
	tokenizer->encode(tokenizer, span_of("A"), &probe);
	tokenizer->encode(tokenizer, span_of("a"), &probe);
	const bool alike = probe.ids.count == 2 && probe.ids.at[0] == probe.ids.at[1];

	encoding_free(&probe);
	return alike;
}

void likelihood_warn_of_unknown(const Likelihood *l)
{
	unknown_words_warn(&l->unknown, likelihood_is_closed(l));
}

void likelihood_close(Likelihood *l)
{
	for (int i = 0; i < MAX_BATCH_SEQUENCES; i++)
		free(l->targets[i].at);
	job_pool_free(l->pool);
	score_batch_free(&l->batch);
	l->predictor->free(l->predictor);
	free(l->tokens.at);
	free(l->filled.at);
	free(l->unknown.scratch.at);
	free(l);
}
