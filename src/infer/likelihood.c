#include "infer/likelihood.h"

#include "infer/score_batch.h"
#include "model/model_file.h"

struct Likelihood {
	Model *model;
	Reader *text;
	bool rank;
	Tape tape;
	Targets batch;                 /* of lines, handed out one by one */
	Buffer targets[PREDICT_ITEMS]; /* as written */
	int next;
	size_t next_verdict;
	ARRAY(ScoredToken) tokens;
};

Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank)
{
	Likelihood *l = NEW(Likelihood, 1);

	l->model = model_load(model_path, (LoadOptions){.fixed = true, .precision = precision});
	if (model_task(l->model) == TASK_SENTENCES)
		fail("%s chooses sentences: score what gen gives with it, by ROUGE", model_path);
	l->text = text;
	l->rank = rank;
	return l;
}

static void take_line(Likelihood *l, Span line)
{
	const Model *m = l->model;
	const bool pair = model_takes_pairs(m);
	Example *e = &l->batch.examples[l->batch.count];
	Span source = span_of(""), target = source;

	if (pair && stream_line_fields(line) && (!span_field(&line, '\t', &source) || !line.data))
		reader_fail(l->text, "expected a source and its target, found 1 field");
	if (span_field(&line, '\t', &target) && line.data)
		reader_fail(l->text, "too many fields: this model scores %s", pair ? "a source and its target" : "one");
	l->targets[l->batch.count].count = 0;
	buffer_add(&l->targets[l->batch.count], target);
	example_begin(e, m);
	if (pair)
		example_read_source(e, m, source);
	example_read_target(e, m, target);
	if (MAX(e->source.count, e->target.count - 1) > (size_t)model_longest_text(m))
		reader_fail(l->text, "this model reads at most %d words", model_longest_text(m));
	if (model_gives_labels(m) && e->source.count != e->target.count - 1)
		reader_fail(l->text, "%zu words have %zu labels", e->source.count, e->target.count - 1);
	example_end_target(e, m);
	l->batch.items[l->batch.count++] = example_item(e, m, 1);
}

static void score_batch(Likelihood *l)
{
	l->batch.count = l->next = 0;
	l->next_verdict = 0;
	for (Span line; targets_have_room(&l->batch, l->model) && reader_line(l->text, &line);)
		take_line(l, line);
	targets_judge(&l->batch, l->model, &l->tape, l->rank);
}

bool likelihood_line(Likelihood *l, LineScore *line)
{
	if (l->next == l->batch.count)
		score_batch(l);
	if (l->next == l->batch.count)
		return false;
	const Sequence *item = &l->batch.items[l->next];
	const Example *e = &l->batch.examples[l->next];
	const int *numbers = e->word_numbers.at;
	Span rest = buffer_span(&l->targets[l->next++]), word;

	l->tokens.count = 0;
	for (size_t i = 0; i < (size_t)(item->to - item->asked); i++) {
		const TargetScore v = l->batch.scores.at[l->next_verdict++];
		const Id id = item->ids[(size_t)item->asked + 1 + i];
		const bool continues = i && i < e->word_numbers.count && numbers[i] == numbers[i - 1];

		if (l->model->pretrained || !span_token(&rest, &word))
			word = example_word(e, l->model, id);
		ARRAY_PUSH(l->tokens, (ScoredToken){word, logf(v.probability), id == ID_UNK, v.best, continues});
	}
	*line = (LineScore){l->tokens.at, l->tokens.count};
	return true;
}

void likelihood_close(Likelihood *l)
{
	for (int i = 0; i < PREDICT_ITEMS; i++)
		free(l->targets[i].at);
	targets_free(&l->batch);
	model_free(l->model);
	tape_free(&l->tape);
	free(l->tokens.at);
	free(l);
}
