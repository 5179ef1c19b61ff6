/* The one list of metrics, and their look-up by name. */
#include "metric/metric.h"

static const Metric *const families[] = {
	bleu_metrics,          chrf_metrics,     nist_metrics,       ter_metrics,       wer_metrics,
	exact_metrics,         label_metrics,    rouge_n_metrics,    rouge_l_metrics,   rouge_lsum_metrics,
	rouge_w_metrics,       meteor_metrics,   cider_metrics,      coco_bleu_metrics, coco_rouge_metrics,
	conala_bleu_metrics,   distinct_metrics, repetition_metrics, bertscore_metrics, prediction_metrics,
	bits_per_byte_metrics,
};

static const Metric *find(Span name)
{
	Buffer known = {0};

	for (size_t i = 0; i < COUNT_OF(families); i++)
		for (const Metric *m = families[i]; m->name; m++) {
			if (strlen(m->name) == name.size && strncasecmp(m->name, name.data, name.size) == 0) {
				free(known.at);
				return m;
			}
			buffer_printf(&known, " %s", m->name);
		}
	fail_usage("unknown metric '%.*s'; there are:%s", SPAN_SHOWN(name), known.at);
}

MetricList metric_list(const char *names)
{
	MetricList list = {0};

	for (Span rest = span_of(names), name; span_field(&rest, ',', &name);) {
		const Metric *metric = find(name);

		for (size_t i = 0; i < list.count; i++)
			if (list.at[i] == metric)
				fail_usage("the metric %s is named twice", metric->name);
		ARRAY_PUSH(list, metric);
	}
	return list;
}

bool metric_list_needs(MetricList list, MetricNeeds needs)
{
	for (size_t i = 0; i < list.count; i++)
		if (list.at[i]->needs == needs)
			return true;
	return false;
}
