/* A tagger's labels against the right ones: by entity, as conlleval and seqeval's default mode count, and by word. */
#include "metric/labels.h"

#include "base/scan.h"
#include "metric/metric.h"

enum { HITS, FOUND, WANTED, SUM_COUNT };

EntityLabel entity_label(Span label)
{
	const unsigned char letter = (unsigned char)scan_lower(scan_byte(label, 0));
	const bool prefixed = label.size == 1 ? scan_among(letter, "bies")
	                                      : scan_byte(label, 1) == '-' && scan_among(letter, "bieslum");

	return (EntityLabel){.outside = label.size == 1 && letter == 'o',
	                     .prefixed = prefixed,
	                     .begins = prefixed && scan_among(letter, "bsu"),
	                     .ends = prefixed && scan_among(letter, "eslu"),
	                     .type = prefixed ? span_skip(label, MIN(label.size, 2U)) : label};
}

/* Whether the label goes on with the entity of the one before. */
static bool continues(EntityLabel before, EntityLabel label)
{
	return !before.outside && !label.outside && !before.ends && !label.begins &&
	       span_equal(before.type, label.type);
}

static void measure_entities(Meter *m, double *sums)
{
	const Pair *p = m->pair;
	const WordIds hyp = text_words(&p->hyp), ref = text_words(&p->refs.at[0]);
	EntityLabel hyp_before = {.outside = true}, ref_before = hyp_before;
	bool agreeing = false; /* both sides are in entities of one type that began together */

	for (size_t i = 0; i < hyp.count; i++) {
		const EntityLabel found = entity_label(lexicon_word(&p->lexicon, hyp.at[i]));
		const EntityLabel wanted =
			hyp.at[i] == ref.at[i] ? found : entity_label(lexicon_word(&p->lexicon, ref.at[i]));
		const bool hyp_goes_on = continues(hyp_before, found), ref_goes_on = continues(ref_before, wanted);

		sums[FOUND] += !hyp_goes_on && !found.outside;
		sums[WANTED] += !ref_goes_on && !wanted.outside;
		if (!hyp_goes_on && !ref_goes_on) {
			sums[HITS] += agreeing;
			agreeing = !found.outside && !wanted.outside && span_equal(found.type, wanted.type);
		}
		agreeing &= hyp_goes_on == ref_goes_on;
		hyp_before = found;
		ref_before = wanted;
	}
	sums[HITS] += agreeing;
}

static double entity_f1(const Metric *metric, const double *sums)
{
	(void)metric;
	return ratio(2 * sums[HITS], sums[FOUND] + sums[WANTED]);
}

static MetricDetails entity_details(const Metric *metric, const double *sums)
{
	(void)metric;
	return (MetricDetails){{
		{.name = "precision", .value = ratio(sums[HITS], sums[FOUND]), .kind = FIGURE_SHARE},
		{.name = "recall", .value = ratio(sums[HITS], sums[WANTED]), .kind = FIGURE_SHARE},
		{.name = "hyp_entities", .value = sums[FOUND], .kind = FIGURE_COUNT},
		{.name = "ref_entities", .value = sums[WANTED], .kind = FIGURE_COUNT},
	}};
}

static void measure_accuracy(Meter *m, double *sums)
{
	const WordIds hyp = text_words(&m->pair->hyp), ref = text_words(&m->pair->refs.at[0]);

	for (size_t i = 0; i < hyp.count; i++)
		sums[0] += hyp.at[i] == ref.at[i];
	sums[1] = (double)hyp.count;
}

const Metric label_metrics[] = {
	{.name = "entity-f1",
         .variant = "conlleval|average:micro",
         .tok = TOKENIZE_LABELS,
         .sum_count = SUM_COUNT,
         .measure = measure_entities,
         .value = entity_f1,
         .details = entity_details,
         .reads_entities = true},
	{.name = "label-accuracy",
         .variant = "per:word",
         .tok = TOKENIZE_LABELS,
         .sum_count = 2,
         .measure = measure_accuracy,
         .value = metric_ratio},
	{0},
};
