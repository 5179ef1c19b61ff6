#include "data/oracle.h"

#include "data/greedy_rouge.h"
#include "layer/sigmoid_head.h"
#include "metric/rouge.h"
#include "token/features.h"

typedef struct {
	Pair *pair;
	Id left, chosen; /* in the corpus's words */
	Buffer text;
	IdList document;    /* in the pair's stems */
	ARRAY(size_t) ends; /* of each sentence in `document` */
	ARRAY(bool) is_chosen;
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

/* The stems of some words, valid until the next call. */
static WordIds stems_of(Oracle *o, const Corpus *c, const Id *ids, uint32_t count)
{
	o->text.count = 0;
	for (uint32_t i = 0; i < count; i++)
		buffer_add_word(&o->text, bare_word(vocab_word(&c->words, ids[i])));
	pair_set(o->pair, buffer_span(&o->text), NULL, 0);
	return text_words(&o->pair->hyp);
}

/* Fills o->labels, and returns the number of sentences chosen. */
static size_t choose_sentences(Oracle *o, Corpus *c, Entry e)
{
	const Id *ids = corpus_ids(c, e);

	o->document.count = o->ends.count = o->labels.count = 0;
	for (uint32_t start = 0, end = 0; start <= e.source; start = ++end) {
		while (end < e.source && ids[end] != ID_EOS)
			end++;
		const WordIds sentence = stems_of(o, c, ids + start, end - start);

		for (size_t i = 0; i < sentence.count; i++)
			ARRAY_PUSH(o->document, sentence.at[i]);
		ARRAY_PUSH(o->ends, o->document.count);
	}
	ARRAY_RESERVE(o->is_chosen, o->ends.count);
	const size_t chosen = greedy_rouge((WordIds){.at = o->document.at, .count = o->document.count}, o->ends.at,
	                                   o->ends.count, stems_of(o, c, ids + e.source, e.target), o->is_chosen.at);

	for (size_t i = 0; i < o->ends.count; i++)
		ARRAY_PUSH(o->labels, o->is_chosen.at[i] ? o->chosen : o->left);
	return chosen;
}

static size_t label_all(Oracle *o, Corpus *c, Entries records)
{
	size_t chosen = 0;

	for (size_t i = 0; i < records.count; i++) {
		chosen += choose_sentences(o, c, records.at[i]);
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
	free(o.text.at);
	free(o.document.at);
	free(o.ends.at);
	free(o.is_chosen.at);
	free(o.labels.at);
	return (int)MAX(1, lround(mean));
}
