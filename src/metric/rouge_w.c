/* ROUGE-W as ROUGE-1.5.5 computes it with -w 1.2: ROUGE-Lsum in which a run of k hits is worth f(k) = k^1.2.
 *
 * That program departs from Lin's paper, and published figures come from the program. It measures runs in the reference
 * alone, applies f to the reference's length twice, pools several references, and rounds before it takes F.
 */
#include <math.h>

#include "metric/lcs.h"
#include "metric/rouge.h"

static const double exponent = 1.2;

typedef struct {
	double worth; /* of the best subsequence up to this cell */
	size_t run;   /* the matches in a row that end here */
} Cell;

typedef struct {
	ARRAY(double) weights; /* f(0), f(1)... */
	ARRAY(Cell) row;
	ARRAY(bool) hits;
} Workspace;

static double weight(Workspace *w, size_t k)
{
	for (size_t next; (next = w->weights.count) <= k;)
		ARRAY_PUSH(w->weights, pow((double)next, exponent));
	return w->weights.at[k];
}

/* Fills Lin's table. Bit j of row i in p->bits tells whether the cell takes after the one to its left. */
static void fill_table(Workspace *w, Pair *p, WordIds ref, WordIds hyp, size_t row_size)
{
	ARRAY_RESERVE(p->bits, ref.count * row_size);
	ARRAY_RESERVE(w->row, hyp.count);
	memset(p->bits.at, 0, ref.count * row_size * sizeof *p->bits.at);
	memset(w->row.at, 0, hyp.count * sizeof *w->row.at);
	for (size_t i = 0; i < ref.count; i++) {
		Cell diagonal = {0}, left = {0};

		for (size_t j = 0; j < hyp.count; j++) {
			const Cell above = w->row.at[j];

			if (ref.at[i] == hyp.at[j]) {
				left.run = diagonal.run + 1;
				left.worth = diagonal.worth + weight(w, left.run) - weight(w, diagonal.run);
			} else {
				p->bits.at[i * row_size + j / 64] |= (uint64_t)(left.worth > above.worth) << j % 64;
				left = (Cell){MAX(left.worth, above.worth), 0};
			}
			w->row.at[j] = left;
			diagonal = above;
		}
	}
}

static void trace_subsequence(Workspace *w, Pair *p, WordIds ref, WordIds hyp, bool *hits)
{
	const size_t row_size = (hyp.count + 63) / 64;

	fill_table(w, p, ref, hyp, row_size);
	for (size_t i = ref.count - 1, j = hyp.count - 1; i != SIZE_MAX && j != SIZE_MAX;) {
		const bool match = ref.at[i] == hyp.at[j], leftwards = p->bits.at[i * row_size + j / 64] >> j % 64 & 1;

		hits[i] |= match;
		i -= match | !leftwards;
		j -= match | leftwards;
	}
}

/* A traced word that the hypothesis has no more of is passed over. If it ends a run, the run goes on at the next. */
static double weigh_hits(Workspace *w, Pair *p, WordIds sentence)
{
	double worth = 0;
	size_t run = 0;

	ARRAY_RESERVE(w->hits, sentence.count + 1);
	bool *hits = memset(w->hits.at, 0, (sentence.count + 1) * sizeof *hits);

	for (size_t h = 0; h < p->hyp.sentence_ends.count; h++)
		trace_subsequence(w, p, sentence, text_sentence(&p->hyp, h), hits);
	for (size_t i = 0; i < sentence.count; i++) {
		uint64_t *left = &p->by_word.at[sentence.at[i]];

		if (!hits[i] || !*left)
			continue;
		--*left;
		run++;
		if (!hits[i + 1]) {
			worth += weight(w, run);
			run = 0;
		}
	}
	return worth;
}

static double unweighted_ratio(double part, double whole)
{
	return nearbyint(pow(ratio(part, whole), 1 / exponent) * 1e5) / 1e5;
}

static void measure(Meter *m, double *sums)
{
	Workspace *w = m->state = m->state ? m->state : NEW(Workspace, 1);
	Pair *p = m->pair;
	double hits = 0, in_hyp = 0, in_refs = 0;

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++) {
		double in_ref = 0;

		rouge_count_hypothesis(p);
		for (size_t r = 0; r < ref->sentence_ends.count; r++) {
			hits += weigh_hits(w, p, text_sentence(ref, r));
			in_ref += weight(w, text_sentence(ref, r).count);
		}
		pair_clear_places(p, text_words(&p->hyp));
		in_hyp += weight(w, p->hyp.ids.count);
		in_refs += pow(in_ref, exponent);
	}
	rouge_put(m, rouge_of(unweighted_ratio(hits, in_hyp), unweighted_ratio(hits, in_refs)), sums);
}

static void release(void *state)
{
	Workspace *w = state;

	free(w->weights.at);
	free(w->row.at);
	free(w->hits.at);
	free(w);
}

const Metric rouge_w_metrics[] = {
	{.name = "rougeW",
         .variant = "rouge-1.5.5|weight:1.2",
         METRIC_ROUGE,
         .measure = measure,
         .release = release,
         .max_cells = LCS_MAX_TRACED_CELLS},
	{0},
};
