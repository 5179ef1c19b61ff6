/* ROUGE-N as rouge-score computes it: the n-grams that the hypothesis shares with a reference. */
#include "metric/overlap.h"
#include "metric/rouge.h"

Rouge rouge_n(Pair *p, int order)
{
	Rouge best = {0};

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++)
		rouge_keep_best(&best, overlap_count(p, ref, 1, order).shared[order - 1],
		                grams_count(text_words(&p->hyp), order), grams_count(text_words(ref), order));
	return best;
}

static void measure(Meter *m, double *sums)
{
	rouge_put(m, rouge_n(m->pair, m->metric->order), sums);
}

#define ROUGE_N(n)                                                                                                     \
	{                                                                                                              \
		.name = "rouge" #n, .variant = "rouge-score|order:" #n, METRIC_ROUGE, .order = (n), .measure = measure \
	}

const Metric rouge_n_metrics[] = {ROUGE_N(1), ROUGE_N(2), ROUGE_N(3), ROUGE_N(4), {0}};
