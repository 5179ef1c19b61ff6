/* Two sentences are joined by the number of words that they share over log(1 + |a|) + log(1 + |b|). Words are ROUGE's
 * stems, without English stop words.
 */
#include "infer/textrank.h"

#include <math.h>

#include "base/unicode.h"
#include "metric/pair.h"
#include "text/stopwords.h"

#define DAMPING 0.85
#define TOLERANCE 1e-7

enum { BATCH_SENTENCES = 64 };

struct TextRank {
	const Embedder *encoder;
	Tape tape;
	Pair *pair;
	Id stop_words; /* the ids below this */
	IdList words;  /* each sentence's distinct ones, end to end */
	ARRAY(size_t) starts;
};

TextRank *textrank_new(const Embedder *encoder_or_null)
{
	TextRank *r = NEW(TextRank, 1);
	Table stop_words = {0};

	r->encoder = encoder_or_null;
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

/* Row i of the graph. */
static void edges_from(const TextRank *r, size_t i, float *row, size_t count)
{
	const WordIds own = words_of(r, i);

	for (size_t k = 0; k < own.count; k++)
		r->pair->by_word.at[own.at[k]] = 1;
	for (size_t j = 0; j < count; j++) {
		const WordIds other = words_of(r, j);
		uint64_t shared = 0;

		for (size_t k = 0; j != i && k < other.count; k++)
			shared += r->pair->by_word.at[other.at[k]];
		row[j] = shared ? (float)((double)shared / (log1p((double)own.count) + log1p((double)other.count))) : 0;
	}
	pair_clear_places(r->pair, own);
}

static void join_by_words(TextRank *r, SpanList sentences, Mat graph)
{
	list_words(r, sentences);
	for (int i = 0; i < graph.rows; i++)
		edges_from(r, (size_t)i, mat_row(graph, i), sentences.count);
}

/* Fills each row with its sentence's vector, of length 1 or 0. */
static void encode_sentences(TextRank *r, const Span *sentences, Mat vectors)
{
	Sequence sequences[BATCH_SENTENCES] = {0};

	tape_begin(&r->tape, false, (Random){0}, embedder_precision(r->encoder));
	for (int i = 0; i < vectors.rows; i++) {
		Span *words = TAPE_NEW(&r->tape, Span, sentences[i].size);
		Id *ids = TAPE_NEW(&r->tape, Id, sentences[i].size);
		int count = 0;

		for (Span rest = sentences[i], word; unicode_split(&rest, &word); ids[count++] = ID_UNK)
			words[count] = word;
		sequences[i] = (Sequence){.ids = ids, .to = count, .words = words, .word_count = count};
	}
	const Mat read =
		embedder_read(r->encoder, batch_new(&r->tape, sequences, vectors.rows, (DropoutRates){0}), NULL);

	for (int i = 0; i < vectors.rows; i++) {
		const double length = sqrt(mat_sum_squares(mat_rows(read, i, 1)));

		mat_add(mat_rows(vectors, i, 1), length > 0 ? (float)(1 / length) : 0, mat_rows(read, i, 1));
	}
}

/* A cosine below 0 is no edge. */
static void join_by_vectors(TextRank *r, SpanList sentences, Mat graph)
{
	const int n = graph.rows, width = vector_width(embedder_name(r->encoder)->layout);
	const Mat vectors = mat_of(NEW(float, (size_t)n *(size_t)width), n, width);

	for (int from = 0; from < n; from += BATCH_SENTENCES)
		encode_sentences(r, sentences.at + from, mat_rows(vectors, from, MIN(BATCH_SENTENCES, n - from)));
	tape_begin(&r->tape, false, (Random){0}, PRECISION_32);
	matmul_bias(graph, vectors, tape_pack(&r->tape, vectors, true), NULL);
	for (int i = 0; i < n; i++)
		for (int j = 0; j < n; j++)
			mat_row(graph, i)[j] = i == j ? 0 : MAX(mat_row(graph, i)[j], 0);
	free(vectors.data);
}

static void divide_by_sum(float *row, size_t count)
{
	double total = 0;

	for (size_t j = 0; j < count; j++)
		total += row[j];
	for (size_t j = 0; total > 0 && j < count; j++)
		row[j] /= (float)total;
}

void textrank_score(TextRank *r, SpanList sentences, double *scores)
{
	const size_t n = sentences.count;
	float *graph = NEW(float, n *n);
	double *next = NEW(double, n), change = 1;

	(r->encoder ? join_by_vectors : join_by_words)(r, sentences, mat_of(graph, (int)n, (int)n));
	for (size_t i = 0; i < n; i++) {
		divide_by_sum(graph + i * n, n);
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
	tape_free(&r->tape);
	pair_free(r->pair);
	free(r->words.at);
	free(r->starts.at);
	free(r);
}
