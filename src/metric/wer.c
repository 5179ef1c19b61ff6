/* Word error rate as jiwer computes it: substitutions, deletions and insertions, over the words of the references. */
#include "metric/edit_distance.h"
#include "metric/lcs.h"
#include "metric/metric.h"

enum { EDITS, REF_LENGTH, SUM_COUNT };

/* Against no words at all, it is the number of insertions. */
static double wer(const Metric *metric, const double *sums)
{
	(void)metric;
	return sums[EDITS] / MAX(sums[REF_LENGTH], 1);
}

/* A line keeps the counts of the reference that gives the lowest rate. */
static void measure(Meter *m, double *sums)
{
	Pair *p = m->pair;

	for (size_t r = 0; r < p->ref_count; r++) {
		const WordIds ref = text_words(&p->refs.at[r]);
		const double counts[SUM_COUNT] = {
			[EDITS] = (double)edit_distance(p, ref, text_words(&p->hyp)), [REF_LENGTH] = (double)ref.count};

		if (r == 0 || wer(m->metric, counts) < wer(m->metric, sums))
			memcpy(sums, counts, sizeof counts);
	}
}

const Metric wer_metrics[] = {
	{.name = "wer",
         .variant = "jiwer",
         .tok = TOKENIZE_SPACES,
         .sum_count = SUM_COUNT,
         .measure = measure,
         .value = wer,
         .lower_is_better = true,
         .max_cells = LCS_MAX_CELLS},
	{0},
};
