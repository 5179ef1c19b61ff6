/* The share of n-grams that repeat an earlier one in the same line: seq-rep-n (Welleck et al., 2020), pooled. */
#include "metric/grams.h"
#include "metric/metric.h"

static void measure(Meter *m, double *sums)
{
	const size_t total = grams_count(text_words(&m->pair->hyp), m->metric->order);

	sums[0] = (double)(total - pair_distinct_grams(m->pair, m->metric->order));
	sums[1] = (double)total;
}

#define REPETITION(label, n)                                                                                           \
	{                                                                                                              \
		.name = (label), .variant = "seq-rep|order:" #n, .lower_is_better = true, .needs = NEEDS_HYPOTHESIS,   \
		.tok = TOKENIZE_SPACES, .order = (n), .sum_count = 2, .measure = measure, .value = metric_ratio        \
	}

const Metric repetition_metrics[] = {
	REPETITION("repetition", 4),  REPETITION("repetition1", 1), REPETITION("repetition2", 2),
	REPETITION("repetition3", 3), REPETITION("repetition4", 4), {0},
};
