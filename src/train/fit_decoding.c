#include "train/fit_decoding.h"

#include "token/brackets.h"
#include "train/held_out_outputs.h"
#include "train/lexical_fit.h"
#include "train/target_words_fit.h"

/* Over the root of the number of sources, this is about the error of a difference between two scores. */
#define NOISE 0.06
#define LONGEST_RATIO 1.25   /* of the outputs to their references, past which a score is discounted */
#define RARELY_UNPAIRED 0.05 /* of the targets; code has brackets inside its strings too */
#define LEAST_COVERAGE 0.125
#define USUAL_COVERAGE 0.25
#define MOST_COVERAGE 8.0
#define COVERAGE_PRICE 0.005 /* the share of the score that more coverage may cost */

enum {
	FEWEST_SOURCES = 50,
	MOST_SOURCES = 500,
	RECORDS_FOR_A_SOURCE = 200 /* ten times what training gets through while one source is fitted on */
};

typedef struct {
	const Model *model;
	HeldOutPairs pairs;
	MetricList metrics;
	GenerationConfig config; /* the latest that was taken */
	double best;             /* of the scores so far */
} Fit;

/* A metric is content with one safe phrase for every source, and ROUGE with a long one. A reader is not. */
static double score_of(const Fit *f, GenerationConfig config)
{
	const HeldOutScore s = held_out_score(&f->pairs, f->metrics, f->model, config);
	const double discount = (1 - MAX(0, s.sameness) / 2) * MIN(1, LONGEST_RATIO / s.length_ratio);

	return f->metrics.at[0]->lower_is_better ? -s.value / discount : s.value * discount;
}

static double noise(const Fit *f)
{
	return NOISE * MAX(1, fabs(f->best)) / sqrt((double)f->pairs.sources.count);
}

/* Takes the settings if their score is above the best one by this margin, which may be negative. */
static bool try_settings(Fit *f, GenerationConfig config, double margin)
{
	const double score = score_of(f, config);

	if (score <= f->best + margin)
		return false;
	f->config = config;
	f->best = MAX(f->best, score);
	return true;
}

/* Moves it by `step` for as long as that gains, and says whether it did. */
static bool move_length_penalty(Fit *f, double step)
{
	const double start = f->config.length_penalty;
	GenerationConfig next = f->config;

	do
		next.length_penalty += step;
	while (next.length_penalty >= 0 && next.length_penalty <= 2 && try_settings(f, next, noise(f)));
	return f->config.length_penalty != start;
}

/* Coverage lengthens outputs, so a weight that loses gets a second try with the length penalty moved against it. */
static bool try_coverage(Fit *f, double coverage, double margin)
{
	GenerationConfig next = f->config;

	next.coverage = coverage;
	if (try_settings(f, next, margin))
		return true;
	next.length_penalty += coverage > f->config.coverage ? -0.5 : 0.5;
	return next.length_penalty >= 0 && try_settings(f, next, margin);
}

/* References leave out facts too, so more coverage is taken at a small price, and less only for a clear gain. */
static void fit_coverage(Fit *f)
{
	const double start = f->config.coverage;

	while (f->config.coverage < MOST_COVERAGE &&
	       try_coverage(f, 2 * f->config.coverage, -COVERAGE_PRICE * fabs(f->best)))
		continue;
	while (f->config.coverage > 0 && f->config.coverage <= start &&
	       try_coverage(f, f->config.coverage > LEAST_COVERAGE ? f->config.coverage / 2 : 0, noise(f)))
		continue;
}

/* The search starts from what suits most tasks, and leaves it only for more than noise. A metric minds an invented word
 * no more than a wrong one, so that penalty goes only where new words are the task. A beam that is only level with
 * greedy search still does better on text unlike the held-out text, so it stays unless their scores are the very same.
 */
static void fit_settings(Fit *f)
{
	f->config.beam = 6;
	f->config.length_penalty = 1;
	f->config.coverage = USUAL_COVERAGE;
	f->config.minimum_risk = true;
	f->config.novel_penalty = 10;
	f->best = score_of(f, f->config);
	GenerationConfig next = f->config;

	next.novel_penalty = 0;
	try_settings(f, next, 3 * noise(f));
	if (!move_length_penalty(f, -0.5))
		move_length_penalty(f, 0.5);
	fit_coverage(f);
	next = f->config;
	next.beam = 1;
	const double greedy = score_of(f, next);

	if (greedy == f->best || greedy > f->best + (f->config.coverage > USUAL_COVERAGE ? 3 : 1) * noise(f))
		f->config = next;
}

/* Only a model of whole words has the rule, since a bracket may be part of a piece. */
static bool pairs_brackets(Corpus *c)
{
	const Brackets brackets = brackets_of(&c->words);
	double broken = 0;

	for (const Entry *e = c->train.at; !c->encoded && e < c->train.at + c->train.count; e++)
		broken += brackets_open(&brackets, corpus_ids(c, *e) + e->source, e->target) != NO_BRACKET;
	return !c->encoded && broken < RARELY_UNPAIRED * (double)c->train.count;
}

void decoding_inherit(Model *m, Model *init, Corpus *c)
{
	GenerationConfig *to = &m->generation, *from = &init->generation;

	if (!from->target_words)
		return;
	to->beam = from->beam;
	to->length_penalty = from->length_penalty;
	to->coverage = from->coverage;
	to->paired_brackets = from->paired_brackets;
	to->minimum_risk = from->minimum_risk;
	to->novel_penalty = from->novel_penalty;
	to->lexical_model = from->lexical_model;
	from->lexical_model = NULL;
	to->target_words = target_words_fit(c, &m->network.processor, from->target_words);
}

void decoding_fit(Model *m, Corpus *c, const Metric *metric, uint64_t epochs)
{
	const size_t most = epochs ? MIN(epochs * c->train.count / RECORDS_FOR_A_SOURCE, MOST_SOURCES) : MOST_SOURCES;
	GenerationConfig *g = &m->generation;

	if (most < FEWEST_SOURCES)
		return;
	Fit f = {.model = m,
	         .pairs = held_out_pairs(c, m, most),
	         .metrics = metric_list(metric ? metric->name : "bleu,rouge1")};

	if (f.pairs.sources.count >= FEWEST_SOURCES) {
		if (!g->target_words)
			g->target_words = target_words_fit(c, &m->network.processor, NULL);
		lexical_model_free(g->lexical_model);
		g->lexical_model = lexical_fit(c, &m->network.processor);
		g->paired_brackets = pairs_brackets(c);
		f.config = *g;
		fit_settings(&f);
		*g = f.config;
	}
	held_out_pairs_free(&f.pairs);
	free(f.metrics.at);
}
