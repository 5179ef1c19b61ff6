/* NIST (Doddington, 2002) as mteval-v13a computes it: BLEU's matches, each weighed by the information in its last word.
 *
 * That information is log2(count of the n-gram's prefix / count of the n-gram) in all the references, so nothing can be
 * scored until all has been read.
 */
#include <math.h>

#include "metric/kept_texts.h"

enum { MAX_ORDER = 5 };

/* Places among the sums. Those of order n are n - 1 past INFORMATION and TOTALS. */
enum { LINES, REFS, REF_WORDS, INFORMATION, TOTALS = INFORMATION + MAX_ORDER, SUM_COUNT = TOTALS + MAX_ORDER };

typedef struct {
	uint32_t in_corpus;             /* its count in all the references */
	uint32_t in_ref, most_in_a_ref; /* on the current line */
} GramCounts;

/* The corpus's n-grams of one order. */
typedef struct {
	const KeptTexts *corpus;
	int order;
	Id *numbers;             /* of the n-gram that starts at each word */
	uint32_t *prefix_counts; /* in the references, of that n-gram without its last word */
	GramCounts *grams;
} Order;

static void measure(Meter *m, double *sums)
{
	const Pair *p = m->pair;

	kept_texts_add(m);
	sums[LINES] = 1;
	for (size_t r = 0; r < p->ref_count; r++) {
		sums[REFS] += p->refs.at[r].ids.count > 0;
		sums[REF_WORDS] += (double)p->refs.at[r].ids.count;
	}
	for (int n = 0; n < m->metric->order; n++)
		sums[TOTALS + n] = (double)grams_count(text_words(&p->hyp), n + 1);
}

static WordIds grams_of(const Order *o, size_t text)
{
	return kept_grams(o->corpus, o->numbers, text, o->order);
}

/* Returns the number of n-grams in the references. */
static uint32_t count_references(const Order *o)
{
	const KeptTexts *c = o->corpus;
	uint32_t total = 0;

	for (size_t line = 0; line + 1 < c->line_starts.count; line++)
		for (size_t text = c->line_starts.at[line] + 1; text < c->line_starts.at[line + 1]; text++) {
			const WordIds ref = grams_of(o, text);

			for (size_t i = 0; i < ref.count; i++)
				o->grams[ref.at[i]].in_corpus++;
			total += (uint32_t)ref.count;
		}
	return total;
}

/* Raises most_in_a_ref to the reference's counts, for the n-grams of the hypothesis. */
static void allow_matches(const Order *o, WordIds hyp, WordIds ref)
{
	for (size_t i = 0; i < ref.count; i++)
		o->grams[ref.at[i]].in_ref++;
	for (size_t i = 0; i < hyp.count; i++) {
		GramCounts *g = &o->grams[hyp.at[i]];

		g->most_in_a_ref = MAX(g->most_in_a_ref, g->in_ref);
	}
	for (size_t i = 0; i < ref.count; i++)
		o->grams[ref.at[i]].in_ref = 0;
}

/* Of the line's matches. It leaves the hypothesis's prefix_counts ready for the next order. */
static double matched_information(const Order *o, size_t line, uint32_t ref_words, Id zero)
{
	const KeptTexts *c = o->corpus;
	const size_t first = c->line_starts.at[line];
	const WordIds hyp = grams_of(o, first), words = kept_words(c, first);
	uint32_t *prefix_counts = o->prefix_counts + c->text_starts.at[first];
	double bits = 0;

	for (size_t text = first + 1; text < c->line_starts.at[line + 1]; text++)
		allow_matches(o, hyp, grams_of(o, text));
	for (size_t i = 0; i < hyp.count; i++) {
		GramCounts *g = &o->grams[hyp.at[i]];
		/* To mteval, which is in Perl, the prefix "0" is false, and so is taken for no prefix at all. */
		const bool has_prefix = o->order > 2 || (o->order == 2 && words.at[i] != zero);

		if (g->most_in_a_ref) {
			g->most_in_a_ref--;
			bits += log2((double)(has_prefix ? prefix_counts[i] : ref_words) / g->in_corpus);
		}
		prefix_counts[i] = g->in_corpus;
	}
	for (size_t i = 0; i < hyp.count; i++)
		o->grams[hyp.at[i]].most_in_a_ref = 0;
	return bits;
}

static void revise(Meter *m, double *sums, size_t stride)
{
	const KeptTexts *c = m->state;
	const Id zero = lexicon_add(&m->pair->lexicon, span_of("0"));
	Order o = {.corpus = c, .numbers = NEW(Id, c->words.count), .prefix_counts = NEW(uint32_t, c->words.count)};
	Numbering numbering = {0};
	uint32_t ref_words = 0;

	if (c->words.count >= UINT32_MAX)
		fail("nist takes at most %u words", UINT32_MAX);
	for (o.order = 1; o.order <= m->metric->order; o.order++) {
		kept_texts_number(c, o.numbers, o.order, &numbering);
		o.grams = memory_aligned(numbering.count, sizeof *o.grams);
		ref_words = MAX(ref_words, count_references(&o));
		for (size_t line = 0; line + 1 < c->line_starts.count; line++)
			sums[line * stride + INFORMATION + (size_t)o.order - 1] =
				matched_information(&o, line, ref_words, zero);
		free(o.grams);
	}
	numbering_free(&numbering);
	free(o.numbers);
	free(o.prefix_counts);
}

/* The references' words are shared among the mean number of references to a line. Two thirds of that length earn 0.5.
 */
static double length_penalty(const double *sums)
{
	const double share = ratio(sums[TOTALS] * sums[REFS], sums[REF_WORDS] * sums[LINES]);

	return share >= 1 ? 1 : share > 0 ? exp2(-pow(log(share) / log(1.5), 2)) : 0;
}

static double nist(const Metric *metric, const double *sums)
{
	double bits = 0;

	for (int n = 0; n < metric->order; n++)
		bits += ratio(sums[INFORMATION + n], sums[TOTALS + n]);
	return bits * length_penalty(sums);
}

#define NIST(label, n)                                                                                                 \
	{                                                                                                              \
		.name = (label), .variant = "mteval-v13a|order:" #n, .tok = TOKENIZE_NIST, .order = (n),               \
		.sum_count = SUM_COUNT, .measure = measure, .value = nist, .revise = revise, METRIC_KEEPS_TEXTS,       \
		.has_own_scale = true                                                                                  \
	}

const Metric nist_metrics[] = {
	NIST("nist", 5), NIST("nist1", 1), NIST("nist2", 2), NIST("nist3", 3), NIST("nist4", 4), NIST("nist5", 5), {0},
};
