#include "infer/beam_search.h"

#include <float.h>

#include "infer/coverage.h"
#include "infer/finished.h"
#include "infer/minimum_risk.h"
#include "token/piece_tokenizer.h"

#define MOST_GUIDANCE 0.3 /* the weight of coverage in unfinished texts, which with more would say everything first */

enum { MOST_WORD_PIECES = 32 /* on average, where a length counts words */ };

/* A line feed ends a text as eos does, so the search goes by the better of the two. Only eos is the end that a model is
 * scored on, so the log-probability is that of eos, and it decides the order of the outputs.
 */
typedef struct {
	double search, log_probability, penalty;
	double coverage;
} Scores;

typedef struct {
	IdList ids;
	Scores scores;
	Cache *caches;
	int fed;
	int words;        /* that it has begun, if the limits count words */
	float *uncovered; /* its state for coverage_add */
} Hypothesis;

typedef struct {
	const Prompt *prompt;
	Random random;
	Hypothesis *live, *next; /* [beam] each */
	int live_count;
	Finished ended;
	int first_row;       /* of its live hypotheses in this step's batch */
	Coverage coverage;   /* {0} if it has no weight */
	double first_weight; /* the length_weight of the first output that ended */
} Beam;

typedef struct {
	int parent;
	Id id;         /* ID_NONE ends the text */
	Scores scores; /* of the whole continuation */
	bool is_cut;   /* it ends in place of a word too many */
	double key;    /* that it is sorted by */
} Candidate;

/* One step's batch: a row for each live hypothesis. */
typedef struct {
	const Predictor *predictor;
	const Decoding *d;
	bool counts_words; /* the limits on length are in words, though the model writes pieces */
	int width;         /* candidates for each row: a beam's worth that go on, and one that may end */
	Sequence *sequences;
	Beam **beams;
	TokenChoice *choices;  /* [rows, width] */
	Candidate *candidates; /* [rows, width] */
	int *candidate_counts; /* [rows] */
	Scorer *scorer;        /* for minimum risk, or NULL */
} Step;

static bool begins_word(const Step *step, const Hypothesis *h, Id id)
{
	return step->counts_words &&
	       !piece_continues_word(step->predictor->processor->target_tokenizer, h->ids.at[h->ids.count - 1], id);
}

/* Only the next token shows that the last word is whole. The best candidate that leaves the word ends the text there,
 * and the others that do are dropped. Returns the number left.
 */
static int end_after_word(const Step *step, const Hypothesis *h, Candidate *candidates, int count)
{
	bool ended = false;
	int kept = 0;

	for (int i = 0; i < count; i++) {
		Candidate c = candidates[i];
		const bool leaves = c.id == ID_NONE || begins_word(step, h, c.id);

		if (leaves && c.id != ID_NONE)
			c = (Candidate){.parent = c.parent, .id = ID_NONE, .scores = h->scores, .is_cut = true};
		if (!leaves || !ended)
			candidates[kept++] = c;
		ended |= leaves;
	}
	return kept;
}

/* When the rules forbid every token the text ends, so a beam never empties. */
static void choose(void *context, const Distribution *next)
{
	const Step *step = context;
	const Id eos = step->predictor->processor->target_tokenizer->eos;
	const int row = next->sequence;
	Beam *b = step->beams[row];
	const Hypothesis *h = &b->live[row - b->first_row];
	TokenChoice *choices = step->choices + row * step->width;
	const float end = MAX(next->p[eos], FLT_MIN);
	Penalties taken;

	if (step->counts_words && h->words < b->prompt->rules.min_tokens)
		next->p[eos] = 0;
	logit_rules_apply(&b->prompt->rules, h->ids.at, (int)h->ids.count, next->p, next->outcomes, &taken);
	int count = step->d->beam > 1 ? top_k(next->p, next->outcomes, step->width, choices)
	                              : sample_token(next->p, next->outcomes, step->d->sampling, &b->random, choices);

	if (!count)
		choices[count++] = (TokenChoice){.id = eos, .probability = end};
	for (int i = 0; i < count; i++) {
		const bool ends = choices[i].id == eos;
		const double score = log((double)choices[i].probability),
			     penalty = penalty_of(&taken, choices[i].id, score);
		const double gain = b->coverage.model && !ends
		                            ? coverage_add(&b->coverage, h->uncovered, h->ids, choices[i].id, NULL)
		                            : 0;

		step->candidates[row * step->width + i] =
			(Candidate){.parent = row - b->first_row,
		                    .id = ends ? ID_NONE : choices[i].id,
		                    .scores = {.search = h->scores.search + score,
		                               .log_probability = h->scores.log_probability +
		                                                  (ends ? log((double)end) : score + penalty),
		                               .penalty = h->scores.penalty + penalty,
		                               .coverage = h->scores.coverage + gain}};
	}
	if (step->counts_words && h->words == b->prompt->max_tokens)
		count = end_after_word(step, h, step->candidates + row * step->width, count);
	step->candidate_counts[row] = count;
}

static int by_falling_key(const void *a, const void *b)
{
	const Candidate *x = a, *y = b;

	if (x->key != y->key)
		return x->key > y->key ? -1 : 1;
	return x->parent != y->parent ? x->parent - y->parent : (int)x->id - (int)y->id;
}

static void sort_by_score(Candidate *all, int count, double coverage_weight)
{
	for (Candidate *c = all; c < all + count; c++)
		c->key = c->scores.search + coverage_weight * c->scores.coverage;
	qsort(all, (size_t)count, sizeof *all, by_falling_key);
}

static Candidate *candidates_of(const Step *step, const Beam *b)
{
	return step->candidates + b->first_row * step->width;
}

/* Gathers the candidates of a beam's rows at the first one's, best first. Coverage picks only the second half of a
 * beam: the first keeps the model's own word order, and the second has the facts if the first leaves them out.
 */
static int sort_candidates(const Step *step, const Beam *b)
{
	Candidate *all = candidates_of(step, b);
	int count = 0;

	for (int i = 0; i < b->live_count; i++)
		for (int j = 0; j < step->candidate_counts[b->first_row + i]; j++)
			all[count++] = all[i * step->width + j];
	sort_by_score(all, count, 0);
	if (b->coverage.model) {
		int plain = 0;

		for (int going = 0; plain < count && going < (step->d->beam + 1) / 2; plain++)
			going += all[plain].id != ID_NONE;
		sort_by_score(all + plain, count - plain, MIN(step->d->coverage, MOST_GUIDANCE));
	}
	return count;
}

/* What a score is divided by, for a text of this many ids, prompt and eos included. */
static double length_weight(const Step *step, const Beam *b, size_t ids)
{
	return pow((double)ids - b->prompt->sequence.to + b->prompt->forced, step->d->length_penalty);
}

/* Coverage over an output's own length would favour the short, so all of a beam's outputs divide it by one length. */
static double rank_of(const Step *step, const Beam *b, double score, double coverage, double weight)
{
	return score / weight + step->d->coverage * coverage / b->first_weight;
}

static void finish(const Step *step, Beam *b, Candidate c)
{
	const IdList parent = b->live[c.parent].ids;
	const double weight = length_weight(step, b, parent.count + 1 + (c.id != ID_NONE && step->d->forces_eos));
	FinishedOutput *added = &b->ended.at[b->ended.count];

	set_ids(&added->output.ids, parent.at, parent.count, c.id);
	added->output.log_probability = c.scores.log_probability;
	added->output.cut = c.id != ID_NONE || c.is_cut;
	if (!b->ended.count)
		b->first_weight = weight;
	added->search_rank = rank_of(step, b, c.scores.search, c.scores.coverage, weight);
	added->rank = rank_of(step, b, c.scores.log_probability - c.scores.penalty, c.scores.coverage, weight);
	finished_add(&b->ended);
}

static bool is_last_step(const Step *step, const Beam *b)
{
	return (int)b->live->ids.count + 1 - b->prompt->sequence.to >=
	       b->prompt->max_tokens * (step->counts_words ? MOST_WORD_PIECES : 1);
}

/* Finishes those of the best candidates that end, and moves a beam's worth of the others to the front of the list. */
static int sort_out(const Step *step, Beam *b)
{
	const int count = sort_candidates(step, b), beam = step->d->beam;
	const bool is_last = is_last_step(step, b) && !step->d->forces_eos;
	Candidate *candidates = candidates_of(step, b);
	int going = 0;

	for (int i = 0; i < count && going < beam; i++)
		if (candidates[i].id != ID_NONE && !is_last)
			candidates[going++] = candidates[i];
		else if (i < beam || b->coverage.model)
			finish(step, b, candidates[i]);
	return going;
}

static bool is_settled(const Step *step, const Beam *b, int going)
{
	const Decoding *d = step->d;

	if (b->ended.count < d->beam)
		return false;
	const size_t longest = (size_t)b->prompt->sequence.to + (size_t)b->prompt->max_tokens + d->forces_eos;
	const double weight =
		length_weight(step, b, d->stopping == STOP_WHEN_CERTAIN ? longest : b->live->ids.count + 1);
	double best = -INFINITY;

	for (const Candidate *c = candidates_of(step, b); c < candidates_of(step, b) + going; c++)
		best = MAX(best, rank_of(step, b, c->scores.search, c->scores.coverage, weight));
	return d->stopping == STOP_WHEN_FULL || best <= b->ended.at[b->ended.count - 1].search_rank;
}

static void advance(const Step *step, Beam *b)
{
	Hypothesis *const parents = b->live;
	const int going = sort_out(step, b), unsettled = going && !is_settled(step, b, going) ? going : 0;
	const int children = is_last_step(step, b) ? 0 : unsettled;

	for (int i = children; i < unsettled; i++) /* a forced end is certain, so it needs no step of the model */
		finish(step, b, candidates_of(step, b)[i]);
	for (int i = 0; i < children; i++) {
		const Candidate c = candidates_of(step, b)[i];
		const Hypothesis *parent = &parents[c.parent];
		Hypothesis *child = &b->next[i];

		set_ids(&child->ids, parent->ids.at, parent->ids.count, c.id);
		child->scores = c.scores;
		child->words = parent->words + begins_word(step, parent, c.id);
		if (b->coverage.model)
			coverage_add(&b->coverage, parent->uncovered, parent->ids, c.id, child->uncovered);
		child->fed = (int)parent->ids.count;
		child->caches = predictor_fork(step->predictor, parent->caches);
	}
	for (int i = 0; i < b->live_count; i++)
		predictor_end(step->predictor, parents[i].caches);
	b->live = b->next;
	b->next = parents;
	b->live_count = children;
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
			s->ids = h->ids.at;
			s->from = h->fed;
			s->to = (int)h->ids.count;
			s->asked = s->to - 1;
			s->cache = h->caches;
		}
	}
	return rows;
}

static Beam beam_new(const Step *step, const Prompt *prompt, Random random)
{
	Beam b = {.prompt = prompt,
	          .random = random,
	          .live = NEW(Hypothesis, step->d->beam),
	          .next = NEW(Hypothesis, step->d->beam),
	          .ended = finished_new(prompt, step->d),
	          .live_count = prompt->max_tokens > 0};

	b.live->caches = b.live_count ? predictor_start(step->predictor) : NULL;
	set_ids(&b.live->ids, prompt->sequence.ids, (size_t)prompt->sequence.to, ID_NONE);
	if (step->d->coverage > 0) {
		b.coverage = coverage_new(step->predictor->generation.lexical_model, prompt->sequence.source,
		                          prompt->sequence.source_length);
		for (int i = 0; i < step->d->beam; i++) {
			b.live[i].uncovered = NEW(float, b.coverage.count);
			b.next[i].uncovered = NEW(float, b.coverage.count);
		}
		coverage_start(&b.coverage, b.live->uncovered);
	}
	return b;
}

/* Hands over the `wanted` best outputs. */
static void beam_close(const Step *step, Beam *b, Output *outputs, int wanted)
{
	if (step->scorer)
		finished_rank_by_risk(&b->ended, step->scorer, b->first_weight);
	finished_close(&b->ended, outputs, wanted);
	for (int i = 0; i < step->d->beam; i++) {
		free(b->live[i].ids.at);
		free(b->next[i].ids.at);
		free(b->live[i].uncovered);
		free(b->next[i].uncovered);
	}
	free(b->coverage.ids);
	free(b->live);
	free(b->next);
}

void beam_search(Predictor *p, const Decoding *d, const Prompt *prompts, int count, uint64_t first_record,
                 Output *outputs)
{
	const int samples = d->beam > 1 ? 1 : d->outputs, beam_count = count * samples, wanted = d->outputs / samples;
	const int most_rows = beam_count * d->beam, width = d->beam + (d->beam > 1);
	Beam *beams = NEW(Beam, beam_count);
	Step step = {.predictor = p,
	             .d = d,
	             .counts_words = count && piece_has_lexicon(p->processor->target_tokenizer),
	             .width = width,
	             .sequences = NEW(Sequence, most_rows),
	             .beams = NEW(Beam *, most_rows),
	             .choices = NEW(TokenChoice, most_rows * width),
	             .candidates = NEW(Candidate, most_rows * width),
	             .candidate_counts = NEW(int, most_rows),
	             .scorer = d->minimum_risk && d->beam > 1 ? minimum_risk_scorer() : NULL};

	for (int i = 0; i < beam_count; i++) {
		const uint64_t key = hash_pair(first_record + (uint64_t)(i / samples), (uint64_t)(i % samples));

		beams[i] = beam_new(&step, &prompts[i / samples], random_keyed(d->seed, key));
	}
	for (int rows; (rows = gather_live(&step, beams, beam_count));) {
		p->step(p, step.sequences, rows, (Receiver){.receive = choose, .context = &step});
		for (int i = 0; i < beam_count; i++)
			if (beams[i].live_count)
				advance(&step, &beams[i]);
	}
	for (int i = 0; i < beam_count; i++)
		beam_close(&step, &beams[i], outputs + i * wanted, wanted);
	if (step.scorer)
		scorer_free(step.scorer);
	free(beams);
	free(step.sequences);
	free(step.beams);
	free(step.choices);
	free(step.candidates);
	free(step.candidate_counts);
}
