/* BLEU as sacreBLEU computes it (Post, 2018). */
#include "metric/bleu.h"

#include <math.h>

#include "metric/overlap.h"

void bleu_measure(Meter *m, double *sums)
{
	Pair *p = m->pair;
	const Overlap overlap = overlap_count(p, p->refs.at, p->ref_count, BLEU_MAX_ORDER); /* once for all orders */
	const double length = (double)p->hyp.ids.count;
	double nearest = INFINITY;

	for (int n = 0; n < m->metric->order; n++) {
		sums[BLEU_MATCHES + n] = (double)overlap.shared[n];
		sums[BLEU_TOTALS + n] = (double)grams_count(text_words(&p->hyp), n + 1);
	}
	for (size_t r = 0; r < p->ref_count; r++) {
		const double other = (double)p->refs.at[r].ids.count;
		const double gain = fabs(nearest - length) - fabs(other - length);

		if (gain > 0 || (gain == 0 && other < nearest))
			nearest = other;
	}
	sums[BLEU_REF_LENGTH] = nearest;
}

double bleu_brevity_penalty(double hyp_length, double ref_length)
{
	return hyp_length < ref_length ? exp(1 - ref_length / hyp_length) : 1;
}

MetricDetails bleu_details(const Metric *metric, const double *sums)
{
	static const char *const precisions[BLEU_MAX_ORDER] = {"p1", "p2", "p3", "p4"};
	const double hyp = sums[BLEU_HYP_LENGTH], ref = sums[BLEU_REF_LENGTH];
	MetricDetails details = {0};
	Figure *next = details.at;

	for (int n = 0; n < metric->order; n++)
		*next++ = (Figure){.name = precisions[n],
		                   .value = ratio(sums[BLEU_MATCHES + n], sums[BLEU_TOTALS + n]),
		                   .kind = FIGURE_SHARE};
	*next++ = (Figure){.name = "bp", .value = bleu_brevity_penalty(hyp, ref), .kind = FIGURE_RATIO};
	*next++ = (Figure){.name = "ratio", .value = ratio(hyp, ref), .kind = FIGURE_RATIO};
	*next++ = (Figure){.name = "hyp_len", .value = hyp, .kind = FIGURE_COUNT};
	*next = (Figure){.name = "ref_len", .value = ref, .kind = FIGURE_COUNT};
	return details;
}

/* The first order without a match is given half of one, the next a quarter, and so on. */
static double smoothed_bleu(const double *sums, int orders)
{
	double product = 1, stand_in = 1;

	if (sums[BLEU_MATCHES] == 0)
		return 0;
	for (int n = 0; n < orders; n++)
		product *= ratio(sums[BLEU_MATCHES + n] > 0 ? sums[BLEU_MATCHES + n] : (stand_in /= 2),
		                 sums[BLEU_TOTALS + n]);
	return bleu_brevity_penalty(sums[BLEU_HYP_LENGTH], sums[BLEU_REF_LENGTH]) * pow(product, 1.0 / orders);
}

static double corpus_bleu(const Metric *metric, const double *sums)
{
	return smoothed_bleu(sums, metric->order);
}

/* It leaves out the orders that the line is too short for. */
static double sentence_bleu(const Metric *metric, const double *sums)
{
	return smoothed_bleu(sums, (int)MIN(sums[BLEU_HYP_LENGTH], metric->order));
}

#define BLEU(label, n)                                                                                                 \
	{                                                                                                              \
		.name = (label), .variant = "sacrebleu|order:" #n "|smooth:exp", .tok = TOKENIZE_BLEU, .order = (n),   \
		.sum_count = BLEU_SUM_COUNT, .measure = bleu_measure, .value = corpus_bleu,                            \
		.line_value = sentence_bleu, .details = bleu_details                                                   \
	}

const Metric bleu_metrics[] = {
	BLEU("bleu", 4), BLEU("bleu1", 1), BLEU("bleu2", 2), BLEU("bleu3", 3), BLEU("bleu4", 4), {0},
};
