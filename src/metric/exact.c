/* Exact match: the share of the lines whose words are those of a reference. */
#include "metric/metric.h"

static void measure(Meter *m, double *sums)
{
	const Pair *p = m->pair;
	const IdList *hyp = &p->hyp.ids;
	bool found = false;

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++)
		found |=
			ref->ids.count == hyp->count && memcmp(ref->ids.at, hyp->at, hyp->count * sizeof *hyp->at) == 0;
	metric_put_score(sums, found);
}

const Metric exact_metrics[] = {
	{.name = "exact", .variant = "whole-line", METRIC_MEAN, .tok = TOKENIZE_SPACES, .measure = measure},
	{0},
};
