#include "infer/beam_search.h"

#include <float.h>

typedef struct {
	Output output;
	Cache *caches;
	int fed;
} Hypothesis;

typedef struct {
	const Prompt *prompt;
	Random random;
	Hypothesis *live, *next; /* [beam] each */
	Output *ended;           /* [wanted + 1] the best so far, and room for a newcomer */
	int wanted;
	int live_count, ended_count;
	int first_row; /* of its live hypotheses in this step's batch */
} Beam;

typedef struct {
	int parent;
	Id id;                  /* ID_NONE ends the text */
	double log_probability; /* of the whole continuation */
} Candidate;

/* One step's batch: a row for each live hypothesis. */
typedef struct {
	const Predictor *predictor;
	const Decoding *d;
	Sequence *sequences;
	Beam **beams;
	TokenChoice *choices; /* [rows, beam] */
	int *choice_counts;
	Candidate *candidates; /* [beam x beam] */
} Step;

static void forbid_repeats(float *p, const Id *ids, int length, int n)
{
	for (int end = n - 1; n && end < length; end++)
		if (memcmp(ids + end - (n - 1), ids + length - (n - 1), sizeof *ids * (size_t)(n - 1)) == 0)
			p[ids[end]] = 0;
}

static void forbid(float *p, IdList ids)
{
	for (size_t i = 0; i < ids.count; i++)
		p[ids.at[i]] = 0;
}

static bool contains(IdList ids, Id id)
{
	for (size_t i = 0; i < ids.count; i++)
		if (ids.at[i] == id)
			return true;
	return false;
}

/* When the rules forbid every token the text ends, so a beam never empties. */
static void choose(void *context, const Distribution *next)
{
	const Step *step = context;
	const Decoding *d = step->d;
	const Tokenizer *t = step->predictor->processor->target_tokenizer;
	const Sequence *s = next->position.sequence;
	Beam *beam = step->beams[next->sequence];
	TokenChoice *choices = step->choices + next->sequence * d->beam;
	float *p = next->p;
	const TokenChoice end = {.id = t->eos, .probability = MAX(p[t->eos], FLT_MIN)};

	forbid(p, t->banned_ids);
	if (!d->allow_unknown && t->unk != ID_NONE)
		p[t->unk] = 0;
	if (s->to - beam->prompt->sequence.to < beam->prompt->min_tokens) {
		p[t->eos] = 0;
		forbid(p, t->stop_ids);
	}
	forbid_repeats(p, s->ids + 1, s->to - 1, d->no_repeat); /* after bos, which may be eos too */
	const int count = d->beam > 1 ? top_k(p, next->outcomes, d->beam, choices)
	                              : sample_token(p, next->outcomes, d->sampling, &beam->random, choices);

	if (!count)
		choices[0] = end;
	for (int i = 0; i < MAX(count, 1); i++)
		if (choices[i].id == t->eos || contains(t->stop_ids, choices[i].id))
			choices[i].id = ID_NONE;
	step->choice_counts[next->sequence] = MAX(count, 1);
}

static int by_falling_probability(const void *a, const void *b)
{
	const Candidate *x = a, *y = b;

	if (x->log_probability != y->log_probability)
		return x->log_probability > y->log_probability ? -1 : 1;
	return x->parent != y->parent ? x->parent - y->parent : (int)x->id - (int)y->id;
}

static int sorted_candidates(const Step *step, const Beam *b)
{
	int count = 0;

	for (int i = 0; i < b->live_count; i++) {
		const int row = b->first_row + i;
		const TokenChoice *choices = step->choices + row * step->d->beam;

		for (int j = 0; j < step->choice_counts[row]; j++)
			step->candidates[count++] =
				(Candidate){i, choices[j].id,
			                    b->live[i].output.log_probability + log((double)choices[j].probability)};
	}
	qsort(step->candidates, (size_t)count, sizeof *step->candidates, by_falling_probability);
	return count;
}

static void set_ids(IdList *list, const Id *ids, size_t count)
{
	ARRAY_RESERVE(*list, count + 1);
	memcpy(list->at, ids, count * sizeof *ids);
	list->count = count;
}

static void extend(Output *to, const Output *from, Candidate c)
{
	set_ids(&to->ids, from->ids.at, from->ids.count);
	to->log_probability = c.log_probability;
	to->ended = c.id == ID_NONE;
	if (!to->ended)
		ARRAY_PUSH(to->ids, c.id);
}

static double rank_of(const Output *o, const Beam *b, const Decoding *d)
{
	return o->log_probability / pow((double)o->ids.count - b->prompt->sequence.to + o->ended, d->length_penalty);
}

/* Puts an output among the ended ones, in order of rank; the last drops out if there are too many. */
static void finish(Beam *b, const Decoding *d, const Output *parent, Candidate c)
{
	int at = b->ended_count;

	extend(&b->ended[at], parent, c);
	for (; at > 0 && rank_of(&b->ended[at], b, d) > rank_of(&b->ended[at - 1], b, d); at--) {
		const Output lower = b->ended[at - 1];

		b->ended[at - 1] = b->ended[at];
		b->ended[at] = lower;
	}
	b->ended_count = MIN(b->ended_count + 1, b->wanted);
}

/* Finishes those of the best candidates that end, and moves a beam's worth of the others to the front of the list. */
static int sort_out(const Step *step, Beam *b)
{
	const Decoding *d = step->d;
	const int count = sorted_candidates(step, b);
	int going = 0;

	for (int i = 0; i < count && going < d->beam; i++) {
		const Candidate c = step->candidates[i];
		const Output *parent = &b->live[c.parent].output;

		if (c.id != ID_NONE && (int)parent->ids.count + 1 - b->prompt->sequence.to < b->prompt->max_tokens)
			step->candidates[going++] = c;
		else if (i < d->beam)
			finish(b, d, parent, c);
	}
	return going;
}

static void end_hypotheses(const Predictor *p, Hypothesis *list, int count)
{
	for (int i = 0; i < count; i++)
		predictor_end(p, list[i].caches);
}

static void advance(const Step *step, Beam *b)
{
	Hypothesis *const parents = b->live;
	const int parent_count = b->live_count;

	b->live_count = sort_out(step, b);
	b->live = b->next;
	b->next = parents;
	for (int i = 0; i < b->live_count; i++) {
		const Hypothesis *parent = &parents[step->candidates[i].parent];

		extend(&b->live[i].output, &parent->output, step->candidates[i]);
		b->live[i].fed = (int)parent->output.ids.count;
		b->live[i].caches = predictor_fork(step->predictor, parent->caches);
	}
	end_hypotheses(step->predictor, parents, parent_count);
	if (b->live_count && b->ended_count == b->wanted &&
	    rank_of(&b->live->output, b, step->d) <= rank_of(&b->ended[b->wanted - 1], b, step->d)) {
		end_hypotheses(step->predictor, b->live, b->live_count);
		b->live_count = 0;
	}
}

static int gather_live(const Step *step, Beam *beams, int count)
{
	int rows = 0;

	for (Beam *b = beams; b < beams + count; b++) {
		b->first_row = rows;
		for (const Hypothesis *h = b->live; h < b->live + b->live_count; h++) {
			Sequence *s = &step->sequences[rows];

			step->beams[rows++] = b;
			*s = b->prompt->sequence;
			s->ids = h->output.ids.at;
			s->from = h->fed;
			s->to = (int)h->output.ids.count;
			s->asked = s->to - 1;
			s->cache = h->caches;
		}
	}
	return rows;
}

static Beam beam_new(const Step *step, const Prompt *prompt, int wanted, Random random)
{
	Beam b = {.prompt = prompt,
	          .random = random,
	          .live = NEW(Hypothesis, step->d->beam),
	          .next = NEW(Hypothesis, step->d->beam),
	          .ended = NEW(Output, wanted + 1),
	          .wanted = wanted,
	          .live_count = prompt->max_tokens > 0};

	b.live->caches = b.live_count ? predictor_start(step->predictor) : NULL;
	set_ids(&b.live->output.ids, prompt->sequence.ids, (size_t)prompt->sequence.to);
	return b;
}

/* Hands over the ended outputs. If the rules left too few, the rest are the bare prompt. */
static void beam_close(Beam *b, int width, Output *outputs)
{
	for (int i = b->ended_count; i < b->wanted; i++) {
		set_ids(&b->ended[i].ids, b->prompt->sequence.ids, (size_t)b->prompt->sequence.to);
		b->ended[i].log_probability = b->prompt->max_tokens ? -INFINITY : 0;
	}
	memcpy(outputs, b->ended, sizeof *outputs * (size_t)b->wanted);
	for (int i = 0; i < width; i++) {
		free(b->live[i].output.ids.at);
		free(b->next[i].output.ids.at);
	}
	free(b->ended[b->wanted].ids.at);
	free(b->ended);
	free(b->live);
	free(b->next);
}

void beam_search(Predictor *p, const Decoding *d, const Prompt *prompts, int count, uint64_t first_record,
                 Output *outputs)
{
	const int samples = d->beam > 1 ? 1 : d->outputs, beam_count = count * samples,
		  most_rows = beam_count * d->beam;
	Beam *beams = NEW(Beam, beam_count);
	Step step = {.predictor = p,
	             .d = d,
	             .sequences = NEW(Sequence, most_rows),
	             .beams = NEW(Beam *, most_rows),
	             .choices = NEW(TokenChoice, most_rows * d->beam),
	             .choice_counts = NEW(int, most_rows),
	             .candidates = NEW(Candidate, d->beam * d->beam)};

	for (int i = 0; i < beam_count; i++)
		beams[i] = beam_new(&step, &prompts[i / samples], d->outputs / samples,
		                    random_keyed(d->seed, hash_pair(first_record + (uint64_t)(i / samples),
		                                                    (uint64_t)(i % samples))));
	for (int rows; (rows = gather_live(&step, beams, beam_count));) {
		p->step(p, step.sequences, rows, (Receiver){.receive = choose, .context = &step});
		for (int i = 0; i < beam_count; i++)
			advance(&step, &beams[i]);
	}
	for (int i = 0; i < beam_count; i++)
		beam_close(&beams[i], d->beam, outputs + i * beams[i].wanted);
	free(beams);
	free(step.sequences);
	free(step.beams);
	free(step.choices);
	free(step.choice_counts);
	free(step.candidates);
}
