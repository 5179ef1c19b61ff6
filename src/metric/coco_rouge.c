/* ROUGE-L as pycocoevalcap computes it: beta is 1.2, and precision and recall each take their best reference. */
#include "metric/lcs.h"
#include "metric/metric.h"

static void measure(Meter *m, double *sums)
{
	Pair *p = m->pair;
	const WordIds hyp = text_words(&p->hyp);
	double precision = 0, recall = 0;

	for (size_t r = 0; r < p->ref_count; r++) {
		const WordIds ref = text_words(&p->refs.at[r]);
		const double length = (double)lcs_length(p, ref, hyp);
		const bool both_blank = !hyp.count && !ref.count; /* to that tool, each is one empty word */

		precision = MAX(precision, both_blank ? 1 : ratio(length, (double)hyp.count));
		recall = MAX(recall, both_blank ? 1 : ratio(length, (double)ref.count));
	}
	metric_put_score(sums, f_score(precision, recall, 1.2));
}

const Metric coco_rouge_metrics[] = {
	{.name = "coco-rougeL",
         .variant = "pycocoevalcap|beta:1.2",
         METRIC_MEAN,
         .tok = TOKENIZE_COCO,
         .measure = measure,
         .max_cells = LCS_MAX_CELLS},
	{0},
};
