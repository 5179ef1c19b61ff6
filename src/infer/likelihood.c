#include "infer/likelihood.h"

#include "data/stream.h"
#include "infer/predictor_open.h"
#include "infer/score_batch.h"

struct Likelihood {
	Predictor *predictor;
	Reader *text;
	bool rank;
	ScoreBatch batch;                    /* of lines, handed out one by one */
	Buffer targets[MAX_BATCH_SEQUENCES]; /* as written */
	int next;
	size_t next_score;
	ARRAY(ScoredToken) tokens;
};

Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank)
{
	Likelihood *l = NEW(Likelihood, 1);

	l->predictor = predictor_open(model_path, (LoadOptions){.precision = precision});
	if (l->predictor->processor->task == TASK_EXTRACT)
		fail("%s chooses sentences: score what gen gives with it, by ROUGE", model_path);
	l->text = text;
	l->rank = rank;
	return l;
}

static void take_line(Likelihood *l, Span line)
{
	const Processor *p = l->predictor->processor;
	const bool pair = task_takes_pairs(p->task);
	Example *e = &l->batch.examples[l->batch.count];
	Span source = span_of(""), target = source;

	if (pair && stream_line_fields(line) && (!span_field(&line, '\t', &source) || !line.data))
		reader_fail(l->text, "expected a source and its target, found 1 field");
	if (span_field(&line, '\t', &target) && line.data)
		reader_fail(l->text, "too many fields: this model scores %s", pair ? "a source and its target" : "one");
	l->targets[l->batch.count].count = 0;
	buffer_add(&l->targets[l->batch.count], target);
	example_begin(e, p);
	if (pair)
		example_add_source(e, source);
	example_add_target(e, target);
	if (example_is_too_long(e))
		reader_fail(l->text, "this model reads at most %d words", p->max_words);
	if (task_gives_labels(p->task) && e->source.ids.count != e->target.ids.count - 1)
		reader_fail(l->text, "%zu words have %zu labels", e->source.ids.count, e->target.ids.count - 1);
	example_end_target(e);
	score_batch_add(&l->batch, example_sequence(e, 1));
}

static void score_lines(Likelihood *l)
{
	score_batch_clear(&l->batch);
	l->next_score = l->next = 0;
	for (Span line; !score_batch_is_full(&l->batch, l->predictor) && reader_line(l->text, &line);)
		take_line(l, line);
	score_batch_run(&l->batch, l->predictor, l->rank);
}

bool likelihood_line(Likelihood *l, LineScore *line)
{
	if (l->next == l->batch.count)
		score_lines(l);
	if (l->next == l->batch.count)
		return false;
	const Tokenizer *tokenizer = l->predictor->processor->target_tokenizer;
	const Sequence *s = &l->batch.sequences[l->next];
	const Example *e = &l->batch.examples[l->next];
	const int *numbers = e->target.word_numbers.at;
	Span rest = buffer_span(&l->targets[l->next++]), word;

	l->tokens.count = 0;
	for (int i = s->asked + 1; i <= s->to; i++) {
		const TargetScore score = l->batch.scores.at[l->next_score++];

		if (!tokenizer->words || !span_token(&rest, &word))
			word = example_token(e, s->ids[i]);
		ARRAY_PUSH(l->tokens, (ScoredToken){.word = word,
		                                    .log_probability = logf(score.probability),
		                                    .unknown = s->ids[i] == tokenizer->unk,
		                                    .best = score.best,
		                                    .continues = i > s->asked + 1 && numbers[i] == numbers[i - 1]});
	}
	*line = (LineScore){l->tokens.at, l->tokens.count};
	return true;
}

void likelihood_close(Likelihood *l)
{
	for (int i = 0; i < MAX_BATCH_SEQUENCES; i++)
		free(l->targets[i].at);
	score_batch_free(&l->batch);
	l->predictor->free(l->predictor);
	free(l->tokens.at);
	free(l);
}
