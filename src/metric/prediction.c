/* How well a model predicts a text. Each is a mean over tokens or over words, and the end of a line is one of
 * them, as in KenLM. */
#include <math.h>

#include "metric/metric.h"

static void add_losses(const MetricInput *line, bool with_unknown, double *sums)
{
	for (const TokenScore *p = line->predictions; p < line->predictions + line->prediction_count; p++)
		if (with_unknown || !p->unknown) {
			sums[0] -= p->log_probability;
			sums[1]++;
		}
}

static void measure_loss(Meter *m, double *sums)
{
	add_losses(m->line, !m->settings->closed_vocabulary, sums);
}

static void measure_known_loss(Meter *m, double *sums)
{
	add_losses(m->line, false, sums);
}

static void measure_word_loss(Meter *m, double *sums)
{
	for (size_t i = 0; i < m->line->prediction_count; i++) {
		if (m->settings->closed_vocabulary && m->line->predictions[i].unknown)
			continue;
		sums[0] -= m->line->predictions[i].log_probability;
		sums[1] += !m->line->predictions[i].continues;
	}
}

/* A word is right if each of its tokens is the first choice, and none is the unknown one. */
static void measure_word_accuracy(Meter *m, double *sums)
{
	const TokenScore *end = m->line->predictions + m->line->prediction_count;
	bool right = true;

	for (const TokenScore *p = m->line->predictions; p < end; p++) {
		right = (right || !p->continues) && p->best && !p->unknown;
		if (p + 1 == end || !p[1].continues) {
			sums[0] += right;
			sums[1]++;
		}
	}
}

static double perplexity(const Metric *metric, const double *sums)
{
	return exp(metric_ratio(metric, sums));
}

static void measure_accuracy(Meter *m, double *sums)
{
	for (size_t i = 0; i < m->line->prediction_count; i++)
		sums[0] += m->line->predictions[i].best;
	sums[1] = (double)m->line->prediction_count;
}

/* This one is a share of the text, so the line's end is left out. */
static void measure_unknown(Meter *m, double *sums)
{
	for (size_t i = 0; i + 1 < m->line->prediction_count; i++) {
		sums[0] += m->line->predictions[i].unknown;
		sums[1]++;
	}
}

/* As in SRILM, the losses leave out the words that a closed vocabulary lacks. */
static void describe(Meter *m, Buffer *signature)
{
	if (m->settings->closed_vocabulary &&
	    (m->metric->measure == measure_loss || m->metric->measure == measure_word_loss))
		buffer_printf(signature, "|unknown:left-out");
}

#define PREDICTION(label, what, input, measure_line, formula)                                                          \
	.name = (label), .variant = (what), .needs = (input), .sum_count = 2, .measure = (measure_line),               \
	.value = (formula), .describe = describe
#define COST .lower_is_better = true, .has_own_scale = true

const Metric prediction_metrics[] = {
	{PREDICTION("loss", "nats|per:token+end", NEEDS_PREDICTIONS, measure_loss, metric_ratio), COST},
	{PREDICTION("perplexity", "all-words|per:token+end", NEEDS_PREDICTIONS, measure_loss, perplexity), COST},
	{PREDICTION("perplexity-known", "known-words|per:token+end", NEEDS_PREDICTIONS, measure_known_loss, perplexity),
         COST},
	{PREDICTION("accuracy", "top-1|per:token+end", NEEDS_RANKS, measure_accuracy, metric_ratio)},
	{PREDICTION("unknown", "share|per:token", NEEDS_PREDICTIONS, measure_unknown, metric_ratio),
         .lower_is_better = true},
	{PREDICTION("word-loss", "nats|per:word+end", NEEDS_PREDICTIONS, measure_word_loss, metric_ratio), COST},
	{PREDICTION("word-perplexity", "all-words|per:word+end", NEEDS_PREDICTIONS, measure_word_loss, perplexity),
         COST},
	{PREDICTION("word-accuracy", "top-1|known-words|per:word+end", NEEDS_RANKS, measure_word_accuracy,
                    metric_ratio)},
	{0},
};
