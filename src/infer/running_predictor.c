#include "infer/running_predictor.h"

#include <math.h>

#include "infer/continuous_cache.h"
#include "infer/gate.h"
#include "kernel/rescale.h"
#include "kernel/softmax.h"
#include "ngram/match_model.h"

#define RESCALING_PRIOR 0.5f /* see rescale.h */
#define RESCALING_MEMORY 0.9995f

/* The experts that vote come first. */
enum { CONTINUOUS = HISTORY_CACHES, MATCH, VOTERS, MODEL = VOTERS, RESCALED, EXPERTS };

typedef struct {
	Predictor base;
	Predictor *model;
	History *history;
	ContinuousCache continuous;
	MatchModel match;
	Votes votes[VOTERS];
	Expert experts[EXPERTS];
	float *seen, *expected, *rescaled, *sums; /* by id; the last is all 0 between uses */
	Receiver receiver;                        /* of the current step */
	int sequence;                             /* of that step's, the one in hand */
} RunningPredictor;

/* The gate's first guesses. A voter's signals are those that `consult` lists. */
static const Expert fresh_voter = {.weights = {-3, 0.3f, 0.8f, 0.3f, -0.4f, 0.4f, 0.2f}};
static const Expert fresh_model = {.speaks = true, .weights = {[1 + GATE_SIGNALS] = 0.7f, 0.3f}};

static float scaled_log(float probability)
{
	return logf(probability + 1e-6f) / 2 + 1;
}

/* Normalises the votes, and tells the gate how sure they are, and how well the model agrees. */
static void consult(Expert *e, Votes *v, const Distribution *d, float *sums, float model_best)
{
	const float scale = v->count ? 1 / (float)row_total(v->weights, v->count) : 0;
	float purity = 0, agreement = 0;

	for (int i = 0; i < v->count; i++) {
		v->weights[i] *= scale;
		sums[v->ids[i]] += v->weights[i];
		agreement += v->weights[i] * d->p[v->ids[i]];
	}
	e->probability = sums[position_target(d->position)];
	for (int i = 0; i < v->count; i++) {
		purity += sums[v->ids[i]] * sums[v->ids[i]];
		sums[v->ids[i]] = 0;
	}
	e->speaks = v->count;
	e->signals[0] = v->evidence;
	e->signals[1] = scaled_log(purity);
	e->signals[2] = scaled_log(agreement) + 1;
	e->signals[3] = scaled_log(model_best);
}

static void gather_votes(RunningPredictor *p, const Distribution *d)
{
	for (int cache = 0; cache < HISTORY_CACHES; cache++)
		history_votes(p->history, cache, &p->votes[cache]);
	if (d->features)
		continuous_cache_votes(&p->continuous, mat_rows(d->features->x->value, d->position.row, 1),
		                       &p->votes[CONTINUOUS]);
	match_model_votes(&p->match, p->history, &p->votes[MATCH]);
}

static void learn(RunningPredictor *p, Id id, bool has_state)
{
	gate_learn(p->experts, EXPERTS);
	if (has_state)
		continuous_cache_add(&p->continuous, id);
	p->seen[id]++;
	match_model_follow(&p->match, p->history, id, p->experts[MODEL].probability);
	history_add(p->history, id);
	match_model_seek(&p->match, p->history);
}

static void mix_in(void *context, const Distribution *d)
{
	RunningPredictor *p = context;
	const Id target = position_target(d->position);
	const float best = d->p[row_best(d->p, d->outcomes)];
	const float total =
		row_rescale(p->rescaled, d->p, p->seen, p->expected, d->outcomes, RESCALING_PRIOR, RESCALING_MEMORY);
	Expert *e = p->experts;
	Distribution mixed = *d;

	gather_votes(p, d);
	for (int i = 0; i < VOTERS; i++)
		consult(&e[i], &p->votes[i], d, p->sums, best);
	e[MODEL].probability = d->p[target];
	e[RESCALED].probability = p->rescaled[target] / total;
	gate_share(e, EXPERTS);
	row_mix(d->p, e[MODEL].share, p->rescaled, e[RESCALED].share / total, d->outcomes);
	for (int i = 0; i < VOTERS; i++)
		for (int j = 0; j < p->votes[i].count; j++)
			d->p[p->votes[i].ids[j]] += e[i].share * p->votes[i].weights[j];
	mixed.sequence = p->sequence;
	p->receiver.receive(p->receiver.context, &mixed);
	if (!p->base.closed_vocabulary || target != ID_UNK)
		learn(p, target, d->features);
}

/* A model may take turns among the sequences of a step, so it gets one at a time. */
static void step(Predictor *base, const Sequence *sequences, int count, Receiver r)
{
	RunningPredictor *p = (RunningPredictor *)base;

	p->receiver = r;
	for (p->sequence = 0; p->sequence < count; p->sequence++)
		p->model->step(p->model, &sequences[p->sequence], 1,
		               (Receiver){.receive = mix_in, .context = p, .in_order = true});
}

static void release(Predictor *base)
{
	RunningPredictor *p = (RunningPredictor *)base;

	p->model->free(p->model);
	history_free(p->history);
	continuous_cache_free(&p->continuous);
	free(p->seen);
	free(p);
}

Predictor *running_predictor_new(Predictor *model)
{
	const size_t size = model->processor->target_tokenizer->size;
	RunningPredictor *p = NEW(RunningPredictor, 1);

	p->base = *model;
	p->base.step = step;
	p->base.probability = NULL;
	p->base.free = release;
	p->model = model;
	p->history = history_new();
	p->seen = NEW(float, 4 * size);
	p->expected = p->seen + size;
	p->rescaled = p->expected + size;
	p->sums = p->rescaled + size;
	for (int i = 0; i < EXPERTS; i++)
		p->experts[i] = i < VOTERS ? fresh_voter : fresh_model;
	return &p->base;
}

void running_predictor_read(Predictor *running, const Id *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!running->closed_vocabulary || ids[i] != ID_UNK)
			history_add(((RunningPredictor *)running)->history, ids[i]);
}
