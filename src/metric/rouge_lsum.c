/* ROUGE-Lsum as rouge-score computes it, which is ROUGE-1.5.5's "L". A word of a reference sentence is a hit if it lies
 * in the longest common subsequence with any sentence of the hypothesis.
 */
#include "metric/lcs.h"
#include "metric/rouge.h"

/* A word is a hit no more often than the hypothesis has it. */
static size_t count_hits(Pair *p, const WordText *ref)
{
	bool *traced = NEW(bool, ref->ids.count);
	size_t hits = 0;

	for (size_t r = 0; r < ref->sentence_ends.count; r++) {
		const WordIds sentence = text_sentence(ref, r);

		for (size_t h = 0; h < p->hyp.sentence_ends.count; h++)
			lcs_trace(p, sentence, text_sentence(&p->hyp, h), traced + (sentence.at - ref->ids.at));
	}
	rouge_count_hypothesis(p);
	for (size_t i = 0; i < ref->ids.count; i++) {
		uint64_t *left = &p->by_word.at[ref->ids.at[i]];
		const bool hit = traced[i] & (*left > 0);

		*left -= hit;
		hits += hit;
	}
	pair_clear_places(p, text_words(&p->hyp));
	free(traced);
	return hits;
}

static void measure(Meter *m, double *sums)
{
	Pair *p = m->pair;
	Rouge best = {0};

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++)
		rouge_keep_best(&best, count_hits(p, ref), p->hyp.ids.count, ref->ids.count);
	rouge_put(m, best, sums);
}

const Metric rouge_lsum_metrics[] = {
	{.name = "rougeLsum",
         .variant = "rouge-score|lcs:sentences",
         METRIC_ROUGE,
         .measure = measure,
         .max_cells = LCS_MAX_TRACED_CELLS},
	{0},
};
