/* ROUGE-L as rouge-score computes it: the longest common subsequence of the whole texts. */
#include "metric/lcs.h"
#include "metric/rouge.h"

static void measure(Meter *m, double *sums)
{
	Pair *p = m->pair;
	const WordIds hyp = text_words(&p->hyp);
	Rouge best = {0};

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++)
		rouge_keep_best(&best, lcs_length(p, text_words(ref), hyp), hyp.count, ref->ids.count);
	rouge_put(m, best, sums);
}

const Metric rouge_l_metrics[] = {
	{.name = "rougeL",
         .variant = "rouge-score|lcs:text",
         METRIC_ROUGE,
         .measure = measure,
         .max_cells = LCS_MAX_CELLS},
	{0},
};
