/* chrF and chrF++ (Popović, 2015 and 2017) as sacreBLEU computes them: F-scores of character n-grams, to which chrF++
 * adds words and pairs of words.
 */
#include "metric/metric.h"
#include "metric/overlap.h"

enum { CHARACTER_ORDERS = 6, WORD_ORDERS = 2, BETA = 2 };

/* The sums are these three for each order of characters, and then for each order of words. */
enum { MATCHES, HYP_TOTAL, REF_TOTAL, SUMS_PER_ORDER };

/* Precision and recall are averaged over the orders that both sides have, and then combined. */
static double chrf(const Metric *metric, const double *sums)
{
	double precision = 0, recall = 0;
	int orders = 0;

	for (const double *order = sums; order < sums + metric->sum_count; order += SUMS_PER_ORDER)
		if (order[HYP_TOTAL] > 0) {
			precision += order[MATCHES] / order[HYP_TOTAL];
			recall += order[MATCHES] / order[REF_TOTAL];
			orders++;
		}
	return f_score(ratio(precision, orders), ratio(recall, orders), BETA);
}

/* Returns the place after the counts that it wrote. */
static double *count_orders(Pair *p, const WordText *ref, int orders, double *counts)
{
	const Overlap overlap = overlap_count(p, ref, 1, orders);

	for (int n = 0; n < orders; n++, counts += SUMS_PER_ORDER) {
		const size_t in_ref = grams_count(text_words(ref), n + 1);

		counts[MATCHES] = (double)overlap.shared[n];
		counts[HYP_TOTAL] = in_ref ? (double)grams_count(text_words(&p->hyp), n + 1) : 0;
		counts[REF_TOTAL] = (double)in_ref;
	}
	return counts;
}

/* A line keeps the counts of its best reference. `words` is NULL for chrF. */
static void measure_best(const Meter *m, Pair *words, double *sums)
{
	double best = -1;

	for (size_t r = 0; r < m->pair->ref_count; r++) {
		double counts[(CHARACTER_ORDERS + WORD_ORDERS) * SUMS_PER_ORDER] = {0};
		double *rest = count_orders(m->pair, &m->pair->refs.at[r], CHARACTER_ORDERS, counts);

		if (words)
			count_orders(words, &words->refs.at[r], WORD_ORDERS, rest);
		/* Per cent, as in sacreBLEU: the rounding decides which references tie. */
		const double score = 100 * chrf(m->metric, counts);

		if (score > best) {
			best = score;
			memcpy(sums, counts, (size_t)m->metric->sum_count * sizeof *counts);
		}
	}
}

static void measure(Meter *m, double *sums)
{
	measure_best(m, NULL, sums);
}

/* The meter's pair holds characters, so the words are in a second pair, which is its state. */
static void measure_with_words(Meter *m, double *sums)
{
	Pair *words = m->state = m->state ? m->state : pair_new(TOKENIZE_CHRF_WORDS, m->settings->tokenize);

	if (lexicon_full(&words->lexicon, false))
		lexicon_clear(&words->lexicon);
	pair_set(words, m->line->hyp, m->line->refs, m->line->ref_count);
	measure_best(m, words, sums);
}

static void release(void *state)
{
	pair_free(state);
}

#define CHRF .tok = TOKENIZE_CHARACTERS, .order = CHARACTER_ORDERS, .value = chrf

const Metric chrf_metrics[] = {
	{.name = "chrf",
         .variant = "sacrebleu|order:6|beta:2",
         CHRF,
         .sum_count = CHARACTER_ORDERS * SUMS_PER_ORDER,
         .measure = measure},
	{.name = "chrf++",
         .variant = "sacrebleu|order:6|word-order:2|beta:2",
         CHRF,
         .sum_count = (CHARACTER_ORDERS + WORD_ORDERS) * SUMS_PER_ORDER,
         .measure = measure_with_words,
         .release = release},
	{0},
};
