/* The BLEU of the CoNaLa challenge (Yin et al., 2018): unsmoothed, and penalised against the shortest reference. */
#include <math.h>

#include "metric/bleu.h"

static void measure(Meter *m, double *sums)
{
	bleu_measure(m, sums);
	for (size_t r = 0; r < m->pair->ref_count; r++)
		sums[BLEU_REF_LENGTH] = MIN(sums[BLEU_REF_LENGTH], (double)m->pair->refs.at[r].ids.count);
}

static double conala_bleu(const Metric *metric, const double *sums)
{
	double product = 1;

	for (int n = 0; n < metric->order; n++)
		product *= ratio(sums[BLEU_MATCHES + n], sums[BLEU_TOTALS + n]);
	return bleu_brevity_penalty(sums[BLEU_HYP_LENGTH], sums[BLEU_REF_LENGTH]) * pow(product, 1.0 / metric->order);
}

const Metric conala_bleu_metrics[] = {
	{.name = "conala-bleu",
         .variant = "conala|order:4|smooth:none",
         .tok = TOKENIZE_CODE,
         .order = 4,
         .sum_count = BLEU_SUM_COUNT,
         .measure = measure,
         .details = bleu_details,
         .value = conala_bleu},
	{0},
};
