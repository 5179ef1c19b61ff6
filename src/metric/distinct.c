/* Distinct-n (Li et al., 2016): the number of different n-grams in all the lines, over the number of n-grams. */
#include "metric/grams.h"
#include "metric/metric.h"

enum { MAX_ORDER = 4 };
enum { NEW_IN_CORPUS, TOTAL, NEW_IN_LINE, SUM_COUNT };

static void measure(Meter *m, double *sums)
{
	Numbering *seen = m->state = m->state ? m->state : NEW(Numbering, MAX_ORDER); /* one for each order */
	const int order = m->metric->order;
	const Id before = seen[order - 1].count;

	for (int n = 1; n <= order; n++)
		text_number_grams(&m->pair->hyp, n, &seen[n - 1]);
	sums[NEW_IN_CORPUS] = seen[order - 1].count - before;
	sums[TOTAL] = (double)grams_count(text_words(&m->pair->hyp), order);
	sums[NEW_IN_LINE] = (double)pair_distinct_grams(m->pair, order);
}

static double within_line(const Metric *metric, const double *sums)
{
	(void)metric;
	return ratio(sums[NEW_IN_LINE], sums[TOTAL]);
}

static void release(void *state)
{
	Numbering *seen = state;

	for (int n = 0; n < MAX_ORDER; n++)
		numbering_free(&seen[n]);
	free(seen);
}

#define DISTINCT(n)                                                                                                    \
	{                                                                                                              \
		.name = "distinct" #n, .variant = "li-2016|order:" #n, .needs = NEEDS_HYPOTHESIS,                      \
		.tok = TOKENIZE_SPACES, .order = (n), .sum_count = SUM_COUNT, .measure = measure,                      \
		.value = metric_ratio, .line_value = within_line, .release = release, .remembers = true,               \
		.order_bound = true                                                                                    \
	}

const Metric distinct_metrics[] = {DISTINCT(1), DISTINCT(2), DISTINCT(3), DISTINCT(4), {0}};
