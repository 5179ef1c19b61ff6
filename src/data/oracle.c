#include "data/oracle.h"

#include "layer/sigmoid_head.h"
#include "metric/rouge.h"
#include "token/features.h"

typedef struct {
	Pair *pair;
	Id left, chosen; /* in the corpus's words */
	Buffer source, reference, summary;
	ARRAY(size_t) starts; /* of each sentence in `source`, then its end */
	IdList labels;
} Oracle;

Pair *oracle_pair(void)
{
	return pair_new(TOKENIZE_ROUGE, (TokenizeSettings){.stem = true});
}

double oracle_merit(Pair *p, Span summary, Span reference)
{
	pair_set(p, summary, &reference, 1);
	return rouge_n(p, 1).f + rouge_n(p, 2).f;
}

static void spell_record(Oracle *o, Corpus *c, Entry e)
{
	const Id *ids = corpus_ids(c, e);

	o->source.count = o->reference.count = o->starts.count = o->labels.count = 0;
	ARRAY_PUSH(o->starts, 0);
	for (uint32_t i = 0; i < e.source + e.target; i++) {
		Buffer *text = i < e.source ? &o->source : &o->reference;

		if (ids[i] != ID_EOS) {
			buffer_add(text, bare_word(vocab_word(&c->words, ids[i])));
			buffer_put(text, ' ');
		} else {
			ARRAY_PUSH(o->starts, o->source.count);
		}
		if (i + 1 == e.source)
			ARRAY_PUSH(o->starts, o->source.count);
	}
	while (o->labels.count + 1 < o->starts.count)
		ARRAY_PUSH(o->labels, o->left);
}

static double merit_with(Oracle *o, size_t added)
{

	o->summary.count = 0;
	for (size_t i = 0; i < o->labels.count; i++)
		if (i == added || o->labels.at[i] == o->chosen)
			buffer_add(&o->summary,
			           (Span){o->source.at + o->starts.at[i], o->starts.at[i + 1] - o->starts.at[i]});
	return oracle_merit(o->pair, buffer_span(&o->summary), buffer_span(&o->reference));
}

/* Returns the number chosen. */
static size_t choose_sentences(Oracle *o)
{
	double best = 0;

	for (size_t count = 0;; count++) {
		size_t next = o->labels.count;

		for (size_t i = 0; i < o->labels.count; i++) {
			const double merit = o->labels.at[i] == o->left ? merit_with(o, i) : 0;

			if (merit > best) {
				best = merit;
				next = i;
			}
		}
		if (next == o->labels.count)
			return count;
		o->labels.at[next] = o->chosen;
	}
}

static size_t label_all(Oracle *o, Corpus *c, Entries records)
{
	size_t chosen = 0;

	for (size_t i = 0; i < records.count; i++) {
		spell_record(o, c, records.at[i]);
		chosen += choose_sentences(o);
		corpus_set_target(c, &records.at[i], o->labels);
	}
	return chosen;
}

int oracle_label(Corpus *c, const Vocab *labels)
{
	Oracle o = {.pair = oracle_pair(), .left = vocab_add(&c->words, vocab_word(labels, LABEL_LEFT))};

	o.chosen = vocab_add(&c->words, vocab_word(labels, LABEL_CHOSEN));
	const double mean = (double)label_all(&o, c, c->train) / (double)c->train.count;

	label_all(&o, c, c->held_out);
	pair_free(o.pair);
	free(o.source.at);
	free(o.reference.at);
	free(o.summary.at);
	free(o.starts.at);
	free(o.labels.at);
	return (int)MAX(1, lround(mean));
}
