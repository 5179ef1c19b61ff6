#include "layer/rnn_stack.h"

static int grown(const Model *m, int units, int layer)
{
	return m->settings.growth > 1 ? units << layer : units;
}

int stack_state_width(const Model *m)
{
	return grown(m, m->settings.hidden + m->settings.backward, m->settings.layers - 1);
}

Stack stack_new(Model *m, Cell cell, int in)
{
	Stack s = {0};
	int forward = 0, backward = 0;

	for (int i = 0; i < m->settings.layers; i++, in = forward + backward) {
		forward = grown(m, m->settings.hidden, i);
		backward = grown(m, m->settings.backward, i);
		s.forward[i] = recurrent_new(m, "forward", i, cell, in, forward);
		if (backward)
			s.backward[i] = recurrent_new(m, "backward", i, cell, in, backward);
	}
	if (backward && m->settings.residual)
		s.merge = branch_new(m, "merge", backward, forward);
	s.width = s.merge.w ? forward : forward + backward;
	return s;
}

/* Gives every range its own copy of its rows. */
static Context expand(Tape *t, Context c)
{
	Interval *ranges = TAPE_NEW(t, Interval, c.count);
	int rows = 0;

	for (int i = 0; i < c.count; i++) {
		ranges[i].from = rows;
		ranges[i].to = rows += c.ranges[i].to - c.ranges[i].from;
	}
	int *index = TAPE_NEW(t, int, rows), *next = index;

	for (int i = 0; i < c.count; i++)
		for (int row = c.ranges[i].from; row < c.ranges[i].to; row++)
			*next++ = row;
	return (Context){gather(t, c.rows, index, rows, 1), ranges, c.count, NULL};
}

/* A backward state is a digest of the last few words, so it overfits fastest of all the branches. */
static Tensor *join(Tape *t, const Model *m, const Stack *s, Tensor *forward, Tensor *backward)
{
	if (!s->merge.w)
		return concat(t, forward, backward);
	return add(t, forward, BRANCH_SCALE / 4, linear(t, dropout(t, backward, m->settings.dropout, NULL), s->merge));
}

static Tensor *rerun_prefixes(Batch *p, const Model *m, const Stack *s, Tensor *first_forward, Context backward_inputs,
                              Context *states)
{
	Tape *t = p->tape;
	const Context c = expand(t, backward_inputs);
	Tensor *f = expand(t, recall(p, first_forward, m->settings.window)).rows;
	Tensor *b = recurrent_over(t, m, s->backward[0], c, true, false);

	for (int i = 1; i < m->settings.layers; i++) {
		Tensor *x = dropout(t, concat(t, f, b), m->settings.dropout / 2, NULL);

		f = recurrent_over(t, m, s->forward[i], context_with(c, linear(t, x, s->forward[i].input)), false,
		                   false);
		b = recurrent_over(t, m, s->backward[i], context_with(c, linear(t, x, s->backward[i].input)), true,
		                   false);
	}
	if (states)
		*states = context_with(c, concat(t, f, b));
	f = context_ends(t, context_with(c, f), true);
	return join(t, m, s, f, context_ends(t, context_with(c, b), false));
}

Tensor *stack_run(Batch *p, const Model *m, const Stack *s, Tensor *x, Context *states)
{
	Tape *t = p->tape;
	Tensor *h = recurrent_forwards(p, m, s->forward[0], x);

	if (!m->settings.backward) {
		for (int i = 1; i < m->settings.layers; i++)
			h = recurrent_forwards(p, m, s->forward[i], dropout(t, h, m->settings.dropout / 2, NULL));
		return h;
	}
	const Context inputs = recall(p, linear(t, x, s->backward[0].input), m->settings.window);

	if (states || m->settings.layers > 1)
		return rerun_prefixes(p, m, s, h, inputs, states);
	return join(t, m, s, h, recurrent_over(t, m, s->backward[0], inputs, true, true));
}
