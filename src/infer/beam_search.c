#include "infer/beam_search.h"

#include <float.h>

#include "infer/predictor.h"

typedef struct {
	Output output;
	Cache state;
	int fed;
} Hypothesis;

typedef struct {
	const Sequence *prompt;
	Random random;
	Hypothesis *live, *next; /* [beam] each */
	Output *ended;           /* [wanted + 1] the best so far, and room for a newcomer */
	int wanted;
	int fewest, most; /* new tokens */
	int live_count, ended_count;
	int first_row; /* of its live hypotheses in this step's batch */
} Beam;

typedef struct {
	int parent;
	Id id;
	double log_probability; /* of the whole continuation */
} Candidate;

/* One step's batch: a row for each live hypothesis. */
typedef struct {
	const Model *model;
	const Decoding *d;
	Sequence *items;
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

static void end_at_line_feed(TokenChoice *choice, IdList line_ends)
{
	for (size_t i = 0; i < line_ends.count; i++)
		if (choice->id == line_ends.at[i])
			choice->id = ID_EOS;
}

/* When the rules forbid every word the text ends, so a beam never empties. */
static void choose(void *context, const Distribution *prediction)
{
	const Step *step = context;
	const Decoding *d = step->d;
	const Sequence *item = prediction->question.item;
	Beam *beam = step->beams[prediction->item];
	TokenChoice *choices = step->choices + prediction->item * d->beam;
	const Pretrained *pretrained = step->model->pretrained;
	const IdList line_ends = pretrained ? pretrained->line_ends : (IdList){0};
	float *p = prediction->p;
	const TokenChoice end = {ID_EOS, MAX(p[ID_EOS], FLT_MIN)};

	p[ID_BOS] = 0;
	if (!d->allow_unknown)
		p[ID_UNK] = 0;
	if (item->to - beam->prompt->to < beam->fewest) {
		p[ID_EOS] = 0;
		forbid(p, line_ends);
	}
	if (pretrained)
		forbid(p, pretrained->silent);
	forbid_repeats(p, item->ids, item->to, d->no_repeat);
	const int count = d->beam > 1 ? top_k(p, prediction->outcomes, d->beam, choices)
	                              : sample_token(p, prediction->outcomes, d->sampling, &beam->random, choices);

	for (int i = 0; i < count; i++)
		end_at_line_feed(&choices[i], line_ends);
	if (!count)
		choices[0] = end;
	step->choice_counts[prediction->item] = MAX(count, 1);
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
	to->ended = c.id == ID_EOS;
	if (!to->ended)
		ARRAY_PUSH(to->ids, c.id);
}

static double rank_of(const Output *o, const Beam *b, const Decoding *d)
{
	return o->log_probability / pow((double)o->ids.count - b->prompt->to + o->ended, d->length_penalty);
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

		if (c.id != ID_EOS && (int)parent->ids.count + 1 - b->prompt->to < b->most)
			step->candidates[going++] = c;
		else if (i < d->beam)
			finish(b, d, parent, c);
	}
	return going;
}

static void advance(const Step *step, Beam *b)
{
	Hypothesis *const parents = b->live;

	b->live_count = sort_out(step, b);
	b->live = b->next;
	b->next = parents;
	for (int i = 0; i < b->live_count; i++) {
		const Candidate c = step->candidates[i];
		Hypothesis *parent = &parents[c.parent], *child = &b->live[i];
		const Cache spare = child->state;
		bool last_child = true;

		extend(&child->output, &parent->output, c);
		child->fed = (int)parent->output.ids.count;
		for (int later = i + 1; later < b->live_count; later++)
			last_child &= step->candidates[later].parent != c.parent;
		if (last_child) {
			child->state = parent->state;
			parent->state = spare;
		} else {
			state_copy(&child->state, &parent->state);
		}
	}
	if (b->live_count && b->ended_count == b->wanted &&
	    rank_of(&b->live->output, b, step->d) <= rank_of(&b->ended[b->wanted - 1], b, step->d))
		b->live_count = 0;
}

static int gather_live(const Step *step, Beam *beams, int count)
{
	int rows = 0;

	for (Beam *b = beams; b < beams + count; b++) {
		b->first_row = rows;
		for (Hypothesis *h = b->live; h < b->live + b->live_count; h++) {
			const int length = (int)h->output.ids.count;

			step->beams[rows] = b;
			step->items[rows++] =
				item_continued(*b->prompt, h->output.ids.at, h->fed, length, length - 1, &h->state);
		}
	}
	return rows;
}

static Beam beam_new(const Model *m, const Decoding *d, const Sequence *prompt, int wanted, Random random)
{
	Beam b = {prompt,
	          random,
	          NEW(Hypothesis, d->beam),
	          NEW(Hypothesis, d->beam),
	          NEW(Output, wanted + 1),
	          wanted,
	          .fewest = d->min_tokens,
	          .most = d->max_tokens};

	if (model_gives_labels(m))
		b.fewest = b.most = prompt->source_length - 1;
	else if (prompt->source_length == 1 ||
	         prompt->asked == 1) /* a source that is only its end has an empty target */
		b.most = 0;
	b.live_count = b.most > 0;
	set_ids(&b.live->output.ids, prompt->ids, (size_t)prompt->to);
	return b;
}

static void hypotheses_free(Hypothesis *list, int count)
{
	for (int i = 0; i < count; i++) {
		free(list[i].output.ids.at);
		state_free(&list[i].state);
	}
	free(list);
}

/* Hands over the ended outputs. If the rules left too few, the rest are the bare prompt. */
static void beam_close(Beam *b, int width, Output *outputs)
{
	for (int i = b->ended_count; i < b->wanted; i++) {
		set_ids(&b->ended[i].ids, b->prompt->ids, (size_t)b->prompt->to);
		b->ended[i].log_probability = b->most ? -INFINITY : 0;
	}
	memcpy(outputs, b->ended, sizeof *outputs * (size_t)b->wanted);
	free(b->ended[b->wanted].ids.at);
	free(b->ended);
	hypotheses_free(b->live, width);
	hypotheses_free(b->next, width);
}

void decode(const Model *m, Tape *t, const Decoding *d, const Sequence *prompts, int count, uint64_t first_record,
            Output *outputs)
{
	const int samples = d->beam > 1 ? 1 : d->outputs, beam_count = count * samples,
		  most_rows = beam_count * d->beam;
	Beam *beams = NEW(Beam, beam_count);
	Step step = {m,
	             d,
	             NEW(Sequence, most_rows),
	             NEW(Beam *, most_rows),
	             NEW(TokenChoice, most_rows * d->beam),
	             NEW(int, most_rows),
	             NEW(Candidate, d->beam * d->beam)};

	for (int i = 0; i < beam_count; i++)
		beams[i] = beam_new(m, d, &prompts[i / samples], d->outputs / samples,
		                    random_keyed(d->seed, hash_pair(first_record + (uint64_t)(i / samples),
		                                                    (uint64_t)(i % samples))));
	for (int rows; (rows = gather_live(&step, beams, beam_count));) {
		predict(m, t, step.items, rows, choose, &step, false);
		for (int i = 0; i < beam_count; i++)
			advance(&step, &beams[i]);
	}
	for (int i = 0; i < beam_count; i++)
		beam_close(&beams[i], d->beam, outputs + i * beams[i].wanted);
	free(beams);
	free(step.items);
	free(step.beams);
	free(step.choices);
	free(step.choice_counts);
	free(step.candidates);
}
