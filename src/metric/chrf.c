/* chrF (Popović, 2015) as sacreBLEU computes it: an F-score of character n-grams. */
#include "metric/metric.h"
#include "metric/overlap.h"

enum { ORDERS = 6, BETA = 2 };
enum { MATCHES = 0, HYP_TOTALS = ORDERS, REF_TOTALS = 2 * ORDERS, SUM_COUNT = 3 * ORDERS };

/* Precision and recall are averaged over the orders that both sides have, and then combined. */
static double chrf(const Metric *metric, const double *sums)
{
	double precision = 0, recall = 0;
	int n = 0;

	for (; n < metric->order && sums[HYP_TOTALS + n] > 0; n++) {
		precision += sums[MATCHES + n] / sums[HYP_TOTALS + n];
		recall += sums[MATCHES + n] / sums[REF_TOTALS + n];
	}
	return f_score(ratio(precision, n), ratio(recall, n), BETA);
}

/* A line keeps the counts of its best reference. */
static void measure(Meter *m, double *sums)
{
	Pair *p = m->pair;
	double best = -1;

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++) {
		const Overlap overlap = overlap_count(p, ref, 1, ORDERS);
		double counts[SUM_COUNT];

		for (int n = 0; n < ORDERS; n++) {
			const size_t in_ref = grams_count(text_words(ref), n + 1);

			counts[MATCHES + n] = (double)overlap.shared[n];
			counts[HYP_TOTALS + n] = in_ref ? (double)grams_count(text_words(&p->hyp), n + 1) : 0;
			counts[REF_TOTALS + n] = (double)in_ref;
		}
		/* Per cent, as in sacreBLEU: the rounding decides which references tie. */
		const double score = 100 * chrf(m->metric, counts);

		if (score > best) {
			best = score;
			memcpy(sums, counts, sizeof counts);
		}
	}
}

const Metric chrf_metrics[] = {
	{.name = "chrf",
         .variant = "sacrebleu|order:6|beta:2",
         .tok = TOKENIZE_CHARACTERS,
         .order = ORDERS,
         .sum_count = SUM_COUNT,
         .measure = measure,
         .value = chrf},
	{0},
};
