/* BLEU as pycocoevalcap computes it. It does not smooth, but adds a little to both sides of every fraction. */
#include <math.h>

#include "metric/bleu.h"

static const double added_above = 1e-15, added_below = 1e-9;

static double coco_bleu(const Metric *metric, const double *sums)
{
	double product = 1;

	for (int n = 0; n < metric->order; n++)
		product *= (sums[BLEU_MATCHES + n] + added_above) / (sums[BLEU_TOTALS + n] + added_below);
	return bleu_brevity_penalty(sums[BLEU_HYP_LENGTH] + added_above, sums[BLEU_REF_LENGTH] + added_below) *
	       pow(product, 1.0 / metric->order);
}

#define COCO_BLEU(n)                                                                                                   \
	{                                                                                                              \
		.name = "coco-bleu" #n, .variant = "pycocoevalcap|order:" #n "|smooth:none", .tok = TOKENIZE_COCO,     \
		.order = (n), .sum_count = BLEU_SUM_COUNT, .measure = bleu_measure, .value = coco_bleu,                \
		.details = bleu_details                                                                                \
	}

const Metric coco_bleu_metrics[] = {COCO_BLEU(1), COCO_BLEU(2), COCO_BLEU(3), COCO_BLEU(4), {0}};
