#include "infer/minimum_risk.h"

#include <math.h>

#define TEMPERATURE 2.0 /* a beam holds little of the whole distribution, so its weights are flattened */

Scorer *minimum_risk_scorer(void)
{
	static const MetricSettings settings = {0};
	const MetricList chrf = metric_list("chrf");
	Scorer *s = scorer_new(chrf, &settings, false);

	free(chrf.at);
	return s;
}

static double chrf(Scorer *s, Span text, Span reference)
{
	scorer_add(s, &(MetricInput){.hyp = text, .refs = &reference, .ref_count = 1});
	return column_line_value(s->columns.at, scorer_row(s, 0));
}

/* chrF rewards recall, so it is taken both ways, or the longest text would win. */
void minimum_risk_rank(Scorer *s, const Span *texts, double *scores, int count)
{
	double *weights = NEW(double, count), top = -INFINITY;

	for (int i = 0; i < count; i++)
		top = MAX(top, scores[i]);
	for (int i = 0; i < count; i++)
		scores[i] = weights[i] = exp((scores[i] - top) / TEMPERATURE);
	for (int i = 0; i < count; i++)
		for (int j = 0; j < i; j++) {
			const double likeness = (chrf(s, texts[i], texts[j]) + chrf(s, texts[j], texts[i])) / 2;

			scores[i] += weights[j] * likeness;
			scores[j] += weights[i] * likeness;
		}
	free(weights);
}
