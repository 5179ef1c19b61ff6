#include "train/redundancy.h"

#include "data/oracle.h"
#include "infer/ranking.h"
#include "layer/sigmoid_head.h"
#include "train/evaluate.h"

enum { RULE = 4 /* words in an n-gram */ };

typedef struct {
	size_t wanted;
	ARRAY(double) scores;
	SpanList sentences;
	Ranker ranker;
	Buffer summary, oracle;
	Pair *pair;
	double merit[2]; /* without the rule, and with it */
} RedundancyTrial;

/* A sequence's words lie in one run of text, and each mark is an empty word. */
static void list_sentences(SpanList *sentences, const Sequence *s)
{
	sentences->count = 0;
	for (int start = 0, end = 0; end < s->source_length; end++)
		if (s->source[end] == ID_EOS) {
			const Span first = s->words[start], last = s->words[end - 1];

			ARRAY_PUSH(*sentences, (Span){first.data, (size_t)(last.data - first.data) + last.size});
			start = end + 1;
		}
}

static void add_sentence(Buffer *text, Span sentence)
{
	buffer_add(text, sentence);
	buffer_put(text, ' ');
}

static void note_sentence(void *context, Position at, TargetScore score)
{
	RedundancyTrial *t = context;
	const Id *labels = at.sequence->ids + 1;

	ARRAY_PUSH(t->scores, labels[at.index] == LABEL_CHOSEN ? score.probability : 1 - score.probability);
	if (at.index + 1 < at.sequence->to)
		return;
	list_sentences(&t->sentences, at.sequence);
	t->oracle.count = 0;
	for (size_t i = 0; i < t->sentences.count; i++)
		if (labels[i] == LABEL_CHOSEN)
			add_sentence(&t->oracle, t->sentences.at[i]);
	for (int ruled = 0; ruled < 2; ruled++) {
		rank_sentences(&t->ranker, t->sentences, t->scores.at, ruled * RULE, t->wanted);
		t->summary.count = 0;
		for (size_t rank = 0; rank < t->ranker.order.count; rank++)
			add_sentence(&t->summary, t->sentences.at[t->ranker.order.at[rank]]);
		t->merit[ruled] += oracle_merit(t->pair, buffer_span(&t->summary), buffer_span(&t->oracle));
	}
	t->scores.count = 0;
}

void redundancy_fit(Model *m, Corpus *c)
{
	RedundancyTrial trial = {.wanted = (size_t)m->generation.sentences, .pair = oracle_pair()};

	evaluate(m, c, (Evaluation){.records = c->held_out, .visit = note_sentence, .context = &trial});
	m->generation.no_repeat = trial.merit[1] > trial.merit[0] ? RULE : 0;
	pair_free(trial.pair);
	free(trial.summary.at);
	free(trial.oracle.at);
	free(trial.scores.at);
	free(trial.sentences.at);
	ranker_free(&trial.ranker);
}
