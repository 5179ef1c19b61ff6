/* CIDEr-D (Vedantam et al., 2015) as pycocoevalcap computes it: the cosine between n-gram counts weighted by rarity.
 *
 * An n-gram's weight is log(lines / lines whose references have it), so nothing can be scored until all has been read.
 */
#include <math.h>

#include "metric/kept_texts.h"

enum { ORDERS = 4, SIGMA = 6, SCALE = 10 };

typedef struct {
	uint32_t lines;  /* whose references have it */
	uint32_t in_hyp; /* its count in the current hypothesis; while `lines` is found, the last such line plus one */
	uint32_t in_ref;
} WeightedGram;

/* The corpus's n-grams of one order. */
typedef struct {
	const KeptTexts *corpus;
	int order;
	Id *numbers; /* of the n-gram that starts at each word */
	WeightedGram *grams;
	double *squared_weights; /* by WeightedGram.lines */
} Order;

static void measure(Meter *m, double *sums)
{
	kept_texts_add(m);
	metric_put_score(sums, 0);
}

static WordIds grams_of(const Order *o, size_t text)
{
	return kept_grams(o->corpus, o->numbers, text, o->order);
}

/* Numbers the n-grams and finds how many lines' references have each. */
static void count_lines(Order *o, Numbering *numbering)
{
	const KeptTexts *c = o->corpus;

	kept_texts_number(c, o->numbers, o->order, numbering);
	o->grams = memory_aligned(numbering->count, sizeof *o->grams);
	for (uint32_t line = 1; line < c->line_starts.count; line++)
		for (size_t text = c->line_starts.at[line - 1] + 1; text < c->line_starts.at[line]; text++) {
			const WordIds ref = grams_of(o, text);

			for (size_t i = 0; i < ref.count; i++) {
				WeightedGram *gram = &o->grams[ref.at[i]];

				gram->lines += gram->in_hyp != line;
				gram->in_hyp = line;
			}
		}
	for (Id i = 0; i < numbering->count; i++)
		o->grams[i].in_hyp = 0;
}

/* The sum over n-grams g of min(h_g, r_g) r_g w_g^2, over the reference's norm. A sum over places has g r_g times. */
static double clipped_projection(const Order *o, WordIds ref)
{
	double product = 0, square = 0;

	for (size_t i = 0; i < ref.count; i++)
		o->grams[ref.at[i]].in_ref++;
	for (size_t i = 0; i < ref.count; i++) {
		const WeightedGram g = o->grams[ref.at[i]];

		product += MIN(g.in_hyp, g.in_ref) * o->squared_weights[g.lines];
		square += g.in_ref * o->squared_weights[g.lines];
	}
	for (size_t i = 0; i < ref.count; i++)
		o->grams[ref.at[i]].in_ref = 0;
	return ratio(product, sqrt(square));
}

/* pycocoevalcap counts length in bigrams. */
static double length_penalty(WordIds hyp, WordIds ref)
{
	const double gap = (double)grams_count(hyp, 2) - (double)grams_count(ref, 2);

	return exp(-gap * gap / (2 * SIGMA * SIGMA));
}

static double mean_similarity(const Order *o, size_t line)
{
	const KeptTexts *c = o->corpus;
	const size_t first = c->line_starts.at[line], end = c->line_starts.at[line + 1];
	const WordIds hyp = grams_of(o, first);
	double total = 0, square = 0;

	for (size_t i = 0; i < hyp.count; i++)
		o->grams[hyp.at[i]].in_hyp++;
	for (size_t text = first + 1; text < end; text++)
		total += clipped_projection(o, grams_of(o, text)) *
		         length_penalty(kept_words(c, first), kept_words(c, text));
	for (size_t i = 0; i < hyp.count; i++) {
		WeightedGram *g = &o->grams[hyp.at[i]];

		square += (double)g->in_hyp * g->in_hyp * o->squared_weights[g->lines];
		g->in_hyp = 0;
	}
	return ratio(total, sqrt(square)) / (double)(end - first - 1);
}

static void revise(Meter *m, double *sums, size_t stride)
{
	const KeptTexts *c = m->state;
	const size_t lines = c->line_starts.count - 1;
	Order o = {.corpus = c, .numbers = NEW(Id, c->words.count), .squared_weights = NEW(double, lines + 1)};
	Numbering numbering = {0};

	if (lines == 1)
		warning("cider-d weighs n-grams by how few lines have them, so a single line scores 0");
	for (size_t having = 0; having <= lines; having++)
		o.squared_weights[having] = pow(log((double)lines / (double)MAX(having, 1)), 2);
	for (o.order = 1; o.order <= ORDERS; o.order++) {
		count_lines(&o, &numbering);
		for (size_t line = 0; line < lines; line++)
			sums[line * stride] += SCALE * mean_similarity(&o, line) / ORDERS;
		free(o.grams);
	}
	numbering_free(&numbering);
	free(o.numbers);
	free(o.squared_weights);
}

const Metric cider_metrics[] = {
	{.name = "cider-d",
         .variant = "pycocoevalcap|order:4|sigma:6",
         METRIC_MEAN,
         .tok = TOKENIZE_COCO,
         .measure = measure,
         .revise = revise,
         METRIC_KEEPS_TEXTS,
         .has_own_scale = true},
	{0},
};
