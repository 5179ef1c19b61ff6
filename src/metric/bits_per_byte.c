/* Bits per byte: the length of a code from which the text can be recovered, over the text's size with its line ends.
 *
 * The code is the model's, with whatever the model leaves unsaid: the spelling of each unknown word, which words are
 * unknown if it has no unknown word, and which have capitals if it ignores case.
 */
#include <math.h>

#include "base/unicode.h"
#include "metric/metric.h"

/* A run of flags takes two sums: how many are set, and how many are not. */
enum { NATS, BYTES, UNKNOWN_FLAGS, CAPITAL_FLAGS = UNKNOWN_FLAGS + 2, SUM_COUNT = CAPITAL_FLAGS + 2 };

/* A word with cased letters has a flag. If it has capitals, one bit says whether that is its first letter alone, and
 * if not, each letter takes a bit.
 */
static void add_case(Span text, double *sums)
{
	for (Span word; span_token(&text, &word);) {
		size_t letters = 0, capitals = 0;
		bool first_is_capital = false;

		for (size_t at = 0; at < word.size;) {
			const CodePoint c = unicode_next(word, &at);

			capitals += unicode_is(c, UNICODE_UPPER);
			first_is_capital |= letters == 0 && capitals > 0;
			letters += unicode_is(c, UNICODE_UPPER | UNICODE_LOWER);
		}
		sums[CAPITAL_FLAGS + !capitals] += letters > 0;
		if (capitals)
			sums[NATS] += M_LN2 * (double)(capitals == 1 && first_is_capital ? 1 : 1 + letters);
	}
}

static void measure(Meter *m, double *sums)
{
	const MetricInput *line = m->line;
	const bool closed = m->settings->closed_vocabulary;

	sums[NATS] = line->spelling_nats;
	sums[BYTES] = (double)line->hyp.size + 1;
	for (const TokenScore *t = line->predictions; t < line->predictions + line->prediction_count; t++) {
		sums[NATS] -= closed && t->unknown ? 0 : t->log_probability;
		sums[UNKNOWN_FLAGS + !t->unknown] += closed;
	}
	if (m->settings->ignores_case)
		add_case(line->hyp, sums);
}

/* The code length of a run of flags whose rate is learnt as they come (Krichevsky and Trofimov, 1981). */
static double flag_nats(const double *counts)
{
	return log(M_PI) + lgamma(counts[0] + counts[1] + 1) - lgamma(counts[0] + 0.5) - lgamma(counts[1] + 0.5);
}

static double value(const Metric *metric, const double *sums)
{
	(void)metric;
	return (sums[NATS] + flag_nats(sums + UNKNOWN_FLAGS) + flag_nats(sums + CAPITAL_FLAGS)) / M_LN2 / sums[BYTES];
}

const Metric bits_per_byte_metrics[] = {
	{.name = "bits-per-byte",
         .variant = "spelt-words|per:utf8-byte+end",
         .needs = NEEDS_PREDICTIONS,
         .lower_is_better = true,
         .has_own_scale = true,
         .sum_count = SUM_COUNT,
         .measure = measure,
         .value = value},
	{0},
};
