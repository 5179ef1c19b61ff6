#include "layer/head.h"

#include <float.h>

#include "layer/layers.h"
#include "nn/loss.h"

enum { POINTER_WIDTH = 64 };

static bool points_into_text(const Model *m)
{
	return m->settings.pointer && model_task(m) == TASK_NEXT_WORD;
}

void head_build(Model *m)
{
	const int words = (int)vocab_size(model_outputs(m));
	Head *h = &m->head;

	if (model_task(m) == TASK_SENTENCES)
		return;
	if (points_into_text(m))
		h->pointer = linear_new(m, "pointer", m->width, 2 * POINTER_WIDTH + 1);
	if (m->settings.tie && m->width != m->settings.embedding)
		h->adapter = linear_new(m, "adapter", m->width, m->settings.embedding);
	if (m->settings.tie)
		h->output = (Linear){m->input.embedding, weights_add(&m->weights, 1, words, 0, "output.bias")};
	else
		h->output = linear_new(m, "output", m->width, words);
}

/* A few of GPT-2's features are a hundred times the rest, and meet weights that hardly differ between words, which
 * integers cannot tell apart. So each column loses its mean, which a softmax ignores, and hands its scale to the input.
 */
void head_narrow(Model *m)
{
	Head *h = &m->head;
	const bool wanted = m->use.precision >= (m->pretrained ? PRECISION_16 : PRECISION_8);

	if (!wanted || !h->output.w || !packed_floats(h->output.w->value, true, m->use.precision))
		return;
	const Mat w = h->output.w->value, standard = mat_of(memory_unset(mat_size(w), sizeof(float)), w.rows, w.cols);

	h->deviations = NEW(float, w.cols);
	mat_standardise(standard, h->deviations, w);
	tensor_pack(&h->narrow, standard, m->use.precision);
	free(standard.data);
}

/* The pointer is Merity et al.'s (2017): one softmax over the earlier positions and a sentinel for the vocabulary. */
Features head_prepare(const Model *m, Batch *p, Features body)
{
	enum { SENTINEL_START = 4 }; /* the pointer starts nearly shut, so that the softmax gets its gradient */
	Tape *t = p->tape;
	Features f = body;

	if (model_task(m) == TASK_SENTENCES || m->pretrained)
		return f;
	f.x = drop(p, m, body.x);
	if (points_into_text(m)) {
		Tensor *qks = linear(t, f.x, m->head.pointer), *start = tape_filled(t, p->rows, 1, SENTINEL_START);
		const Context keys = recall_apart(p, columns(t, qks, POINTER_WIDTH, POINTER_WIDTH), m->settings.span);
		Tensor *scores = attention_scores(t, columns(t, qks, 0, POINTER_WIDTH), keys, 1);

		f.pointer = concat(t, add(t, start, 1, columns(t, qks, 2 * POINTER_WIDTH, 1)), scores);
		f.pointed = keys.ranges;
	}
	if (m->head.adapter.w)
		f.x = linear(t, f.x, m->head.adapter);
	return f;
}

/* A sentence's one feature is a logit, and its sigmoid is the softmax of it beside 0. */
static Linear output_layer(Tape *t, const Model *m)
{
	if (model_task(m) != TASK_SENTENCES)
		return m->head.output;
	const Linear fixed = {tape_filled(t, LABEL_CHOSEN + 1, 1, 0), tape_filled(t, 1, LABEL_CHOSEN + 1, -INFINITY)};

	fixed.w->value.data[LABEL_CHOSEN] = 1;
	fixed.b->value.data[LABEL_LEFT] = fixed.b->value.data[LABEL_CHOSEN] = 0;
	return fixed;
}

int head_questions(const Batch *p, const Position **questions)
{
	Position *list = TAPE_NEW(p->tape, Position, p->rows);
	int count = 0;

	for (int i = 0; i < p->count; i++) {
		const Sequence *item = &p->items[i];

		for (int position = MAX(item->from, item->asked); position < item->to; position++)
			list[count++] = (Position){item, position, p->sequences[i].from + position - item->from};
	}
	*questions = list;
	return count;
}

static Tensor *asked_rows(Tape *t, Tensor *x, const Position *questions, int count)
{
	if (count == x->value.rows)
		return x;
	int *index = TAPE_NEW(t, int, count);

	for (int i = 0; i < count; i++)
		index[i] = questions[i].row;
	return gather(t, x, index, count, 1);
}

const Id *head_seen_words(Position q, Interval range)
{
	return q.item->source ? q.item->source : q.item->ids + q.position + 1 - (range.to - range.from);
}

/* One question's pointer: weights[0] is the softmax's, and weights[1 + j] that of words[j]. */
typedef struct {
	const float *weights;
	const Id *words;
	int count;
} Places;

static Places places_of(Features f, const Tensor *weights, const Position *questions, int i)
{
	static const float all_to_softmax = 1;

	if (!weights)
		return (Places){&all_to_softmax, NULL, 0};
	const Interval range = f.pointed[questions[i].row];

	return (Places){mat_row(weights->value, i), head_seen_words(questions[i], range), range.to - range.from};
}

static Tensor *pointer_weights(Tape *t, Features f, const Position *questions, int count)
{
	return f.pointer ? softmax(t, asked_rows(t, f.pointer, questions, count), 1) : NULL;
}

static Id target_of(Position q)
{
	return q.item->ids[q.position + 1];
}

static LossRow loss_row(const Model *m, Id target, Places places, const Shortlist *shortlist)
{
	LossRow row = {.target = -1, .share = places.weights[0]};

	if (m->pretrained)
		row.target = pretrained_row(m->pretrained, target);
	else if (target < vocab_size(model_outputs(m)))
		row.target = shortlist ? shortlist->place[target] : (int)target;
	for (int j = 0; j < places.count; j++)
		row.rest += places.words[j] == target ? places.weights[1 + j] : 0;
	return row;
}

/* The first choice is taken to be the softmax's best word or the pointer's best place, whichever weighs more. */
static bool chose_target(LossRow row, Id target, Places places)
{
	const int place = places.count ? row_best(places.weights + 1, places.count) : 0;

	if (places.count && places.weights[1 + place] > row.share * row.best_own)
		return places.words[place] == target;
	return row.best == row.target;
}

static void add_pointer_gradient(float *gradient, LossRow row, Id target, Places places, double weight)
{
	const double slope = -weight / MAX(row.total, 1e-30);

	gradient[0] += (float)(slope * row.own);
	for (int j = 0; j < places.count; j++)
		gradient[1 + j] += places.words[j] == target ? (float)slope : 0;
}

static Linear shortened(Tape *t, Linear output, const Shortlist *list)
{
	Tensor *bias = gather(t, reshape(t, output.b, output.b->value.cols, 1), list->words, 1, list->count);

	bias = add(t, bias, 1, tape_constant(t, mat_of(list->log_weights, 1, list->count)));
	return (Linear){gather(t, output.w, list->words, list->count, 1), bias};
}

double head_weight(const Model *m, const Sequence *items, int count)
{
	double asked = 0;

	for (const Sequence *item = items; item < items + count; item++)
		asked += item->to - MAX(item->from, item->asked);
	return 1 / (m->settings.loss == LOSS_RECORD ? count : asked);
}

LossStats head_loss(const Model *m, const Batch *p, Features f, const Shortlist *shortlist, double weight)
{
	Tape *t = p->tape;
	const Position *questions;
	const int count = head_questions(p, &questions);
	Tensor *x = asked_rows(t, f.x, questions, count), *pointer = pointer_weights(t, f, questions, count);
	LossRow *rows = TAPE_NEW(t, LossRow, count);
	LossStats tally = {.count = count};
	const Linear output = output_layer(t, m);

	for (int i = 0; i < count; i++)
		rows[i] = loss_row(m, target_of(questions[i]), places_of(f, pointer, questions, i), shortlist);
	softmax_loss(t, x, shortlist ? shortened(t, output, shortlist) : output, rows, (float)weight);
	for (int i = 0; i < count; i++) {
		const Places places = places_of(f, pointer, questions, i);

		tally.loss -= log(rows[i].total + DBL_MIN);
		tally.right += chose_target(rows[i], target_of(questions[i]), places);
		if (pointer)
			add_pointer_gradient(mat_row(pointer->grad, i), rows[i], target_of(questions[i]), places,
			                     weight);
	}
	return tally;
}

int head_outcomes(const Model *m, const Sequence *item)
{
	Id outcomes = (Id)model_output_count(m);

	for (int i = 0; m->settings.pointer && i < item->source_length; i++)
		outcomes = MAX(outcomes, item->source[i] + 1);
	return (int)outcomes;
}

/* Turns a row of network probabilities into p. `scratch` has room for the vocabulary. */
static void mix_row(const Model *m, Position q, Places places, float *p, float *scratch)
{
	const int words = (int)vocab_size(model_outputs(m));
	const size_t length = (size_t)q.position + 1;
	float share = 0;

	if (m->head.ngrams) {
		share = m->head.shares[backoff_matched(m->head.ngrams, q.item->ids, length)];
		backoff_distribution(m->head.ngrams, q.item->ids, length, scratch);
	}
	if (share > 0 || places.count)
		row_mix(p, (1 - share) * places.weights[0], scratch, share, words);
	for (int j = 0; j < places.count; j++)
		p[places.words[j]] += (1 - share) * places.weights[1 + j];
}

static void find_logits(const Model *m, Tape *t, Mat logits, Mat x)
{
	const Linear output = output_layer(t, m);

	if (!m->head.deviations) {
		matmul_bias(logits, x, tape_forwards(t, output.w), linear_bias(output));
		return;
	}
	const Mat scaled = tape_mat(t, x.rows, x.cols);

	mat_scale_columns(scaled, x, m->head.deviations);
	matmul_bias(logits, scaled, m->head.narrow.packed, linear_bias(output));
}

/* The marks that can be predicted hand their probability to our markers. */
static void move_marks(const Pretrained *pretrained, float *p)
{
	for (Id marker = 0; marker < ID_FIRST_WORD; marker++) {
		const int row = marker == ID_BOS ? -1 : pretrained_row(pretrained, marker);

		p[marker] = row < 0 ? 0 : p[ID_FIRST_WORD + row];
		if (row >= 0)
			p[ID_FIRST_WORD + row] = 0;
	}
}

Mat head_distributions(const Model *m, Tape *t, Features f, const Position *questions, int count)
{
	const int words = model_output_count(m), first = m->pretrained ? ID_FIRST_WORD : 0;
	int outcomes = words;

	for (int i = 0; i < count; i++)
		outcomes = MAX(outcomes, head_outcomes(m, questions[i].item));
	const Mat p = tape_mat(t, count, outcomes), known = mat_cols(p, first, words - first);
	const Tensor *pointer = pointer_weights(t, f, questions, count);
	const int parts = MIN(count, kernel_threads());
	const Mat scratch = tape_zeros(t, parts, m->pretrained ? 0 : words);

	if (m->architecture) {
		find_logits(m, t, known, asked_rows(t, f.x, questions, count)->value);
		mat_softmax(known, known, 1);
		mat_fill(mat_cols(p, words, outcomes - words), 0);
	}
#pragma omp parallel for if (parts > 1)
	for (int part = 0; part < parts; part++)
		for (int i = count * part / parts; i < count * (part + 1) / parts; i++)
			if (m->pretrained)
				move_marks(m->pretrained, mat_row(p, i));
			else if (m->architecture)
				mix_row(m, questions[i], places_of(f, pointer, questions, i), mat_row(p, i),
				        mat_row(scratch, part));
			else
				backoff_distribution(m->head.ngrams, questions[i].item->ids,
				                     (size_t)questions[i].position + 1, mat_row(p, i));
	return p;
}
