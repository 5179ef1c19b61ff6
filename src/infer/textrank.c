/* Two sentences are joined by the number of words that they share over log(1 + |a|) + log(1 + |b|). Words are ROUGE's
 * stems, without English stop words.
 */
#include "infer/textrank.h"

#include <math.h>

#include "metric/pair.h"
#include "text/stopwords.h"

#define DAMPING 0.85
#define TOLERANCE 1e-7

struct TextRank {
	Pair *pair;
	Id stop_words; /* the ids below this */
	IdList words;  /* each sentence's distinct ones, end to end */
	ARRAY(size_t) starts;
};

TextRank *textrank_new(void)
{
	TextRank *r = NEW(TextRank, 1);
	Table stop_words = {0};

	r->pair = pair_new(TOKENIZE_ROUGE, (TokenizeSettings){.stem = true});
	stopwords_load(&stop_words, "english");
	for (uint32_t i = 0; i < table_size(&stop_words); i++) {
		pair_set(r->pair, table_key(&stop_words, i), NULL, 0);
		for (size_t j = 0; j < r->pair->hyp.ids.count; j++)
			r->stop_words = MAX(r->stop_words, r->pair->hyp.ids.at[j] + 1);
	}
	table_free(&stop_words);
	return r;
}

static WordIds words_of(const TextRank *r, size_t sentence)
{
	return (WordIds){r->words.at + r->starts.at[sentence], r->starts.at[sentence + 1] - r->starts.at[sentence]};
}

static void list_words(TextRank *r, SpanList sentences)
{
	Pair *p = r->pair;

	r->words.count = r->starts.count = 0;
	ARRAY_RESERVE(r->words, 1);
	ARRAY_PUSH(r->starts, 0);
	for (size_t i = 0; i < sentences.count; i++) {
		pair_set(p, sentences.at[i], NULL, 0);
		for (size_t j = 0; j < p->hyp.ids.count; j++)
			if (p->hyp.ids.at[j] >= r->stop_words && !p->by_word.at[p->hyp.ids.at[j]]++)
				ARRAY_PUSH(r->words, p->hyp.ids.at[j]);
		pair_clear_places(p, text_words(&p->hyp));
		ARRAY_PUSH(r->starts, r->words.count);
	}
}

/* Row i of the graph, divided by its sum. */
static void edges_from(const TextRank *r, size_t i, float *row, size_t count)
{
	const WordIds own = words_of(r, i);
	double total = 0;

	for (size_t k = 0; k < own.count; k++)
		r->pair->by_word.at[own.at[k]] = 1;
	for (size_t j = 0; j < count; j++) {
		const WordIds other = words_of(r, j);
		uint64_t shared = 0;

		for (size_t k = 0; j != i && k < other.count; k++)
			shared += r->pair->by_word.at[other.at[k]];
		row[j] = shared ? (float)((double)shared / (log1p((double)own.count) + log1p((double)other.count))) : 0;
		total += row[j];
	}
	pair_clear_places(r->pair, own);
	for (size_t j = 0; total > 0 && j < count; j++)
		row[j] /= (float)total;
}

void textrank_score(TextRank *r, SpanList sentences, double *scores)
{
	const size_t n = sentences.count;
	float *graph = NEW(float, n *n);
	double *next = NEW(double, n), change = 1;

	list_words(r, sentences);
	for (size_t i = 0; i < n; i++) {
		edges_from(r, i, graph + i * n, n);
		scores[i] = 1;
	}
	while (change > TOLERANCE) {
		for (size_t j = 0; j < n; j++)
			next[j] = 1 - DAMPING;
		for (size_t i = 0; i < n; i++)
			for (size_t j = 0; j < n; j++)
				next[j] += DAMPING * scores[i] * graph[i * n + j];
		change = 0;
		for (size_t j = 0; j < n; j++) {
			change = MAX(change, fabs(next[j] - scores[j]));
			scores[j] = next[j];
		}
	}
	free(graph);
	free(next);
}

void textrank_free(TextRank *r)
{
	pair_free(r->pair);
	free(r->words.at);
	free(r->starts.at);
	free(r);
}
