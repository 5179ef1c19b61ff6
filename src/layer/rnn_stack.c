#include "layer/rnn_stack.h"

enum { PREFIX_ROWS_PER_ROW = 16 };

static int row_cost(const Network *n, int position)
{
	return 1 + MIN(position, n->hparams.window ? n->hparams.window : position) / PREFIX_ROWS_PER_ROW;
}

RnnStack rnn_stack_new(Network *n, Cell cell, int in)
{
	const Hparams *s = &n->hparams;
	RnnStack r = {0};
	int forward = 0, backward = 0;

	for (int i = 0; i < s->layers; i++, in = forward + backward) {
		forward = s->hidden << (s->growth > 1 ? i : 0);
		backward = s->backward << (s->growth > 1 ? i : 0);
		r.forward[i] = recurrent_new(n, "forward", i, cell, in, forward);
		if (backward)
			r.backward[i] = recurrent_new(n, "backward", i, cell, in, backward);
	}
	if (backward) {
		r.forward_states = network_window_slot(n, s->window);
		r.backward_inputs = network_window_slot(n, s->window);
		r.merge = s->residual ? linear_new_zero(n, "merge", backward, forward) : (Linear){0};
		n->row_cost = row_cost;
	}
	r.state_width = forward + backward;
	r.width = r.merge.w ? forward : r.state_width;
	return r;
}

/* Gives every range its own copy of its rows. */
static Context expand(Tape *t, Context c)
{
	Interval *ranges = TAPE_NEW(t, Interval, c.count);
	int rows = 0;

	for (int i = 0; i < c.count; i++) {
		ranges[i] = (Interval){rows, rows + c.ranges[i].to - c.ranges[i].from};
		rows = ranges[i].to;
	}
	int *index = TAPE_NEW(t, int, rows), *next = index;

	for (int i = 0; i < c.count; i++)
		for (int row = c.ranges[i].from; row < c.ranges[i].to; row++)
			*next++ = row;
	return (Context){.rows = gather(t, c.rows, index, rows, 1), .ranges = ranges, .count = c.count};
}

/* A backward state is a digest of the last few words, so it overfits fastest of all the branches. */
static Tensor *join(const Batch *b, const RnnStack *r, Tensor *forward, Tensor *backward)
{
	Tape *t = b->tape;

	if (!r->merge.w)
		return concat(t, forward, backward);
	return add(t, forward, BRANCH_SCALE / 4, linear(t, dropout(t, backward, b->dropout.hidden, NULL), r->merge));
}

Tensor *rnn_stack_run(const Batch *b, const Hparams *s, const RnnStack *r, Tensor *x, Context *states)
{
	Tape *t = b->tape;
	Tensor *h = recurrent_forwards(b, r->forward[0], x);

	if (!s->backward) {
		for (int i = 1; i < s->layers; i++)
			h = recurrent_forwards(b, r->forward[i], dropout(t, h, b->dropout.hidden / 2, NULL));
		return h;
	}
	Context c = context_copied(
		t, kv_cache_append(b, r->backward_inputs, linear(t, x, r->backward[0].input), s->window));

	if (!states && s->layers == 1)
		return join(b, r, h,
		            recurrent_over(b, r->backward[0], c, (Recurrence){.backwards = true, .last_only = true}));
	c = expand(t, c);
	Tensor *forward = expand(t, context_copied(t, kv_cache_append(b, r->forward_states, h, s->window))).rows;
	Tensor *backward = recurrent_over(b, r->backward[0], c, (Recurrence){.backwards = true});

	for (int i = 1; i < s->layers; i++) {
		c.rows = dropout(t, concat(t, forward, backward), b->dropout.hidden / 2, NULL);
		forward = recurrent_ranges(b, r->forward[i], c, false);
		backward = recurrent_ranges(b, r->backward[i], c, true);
	}
	if (states)
		*states = context_with(c, concat(t, forward, backward));
	forward = context_ends(t, context_with(c, forward), true);
	return join(b, r, forward, context_ends(t, context_with(c, backward), false));
}
