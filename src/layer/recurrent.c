#include "layer/recurrent.h"

Recurrent recurrent_new(Network *n, const char *name, int layer, Cell cell, int in, int units)
{
	const int gates = cell_gates(cell) * units;
	char *numbered = string_printf("%s.%d", name, layer);
	const Linear input = linear_new(n, numbered, in, gates);
	Tensor *state = weights_add(&n->weights, gates, units, initial_deviation(units), "%s.state", numbered);

	free(numbered);
	return (Recurrent){.cell = cell, .input = input, .state = state, .carry = network_slot(n)};
}

Tensor *recurrent_forwards(const Batch *b, Recurrent r, Tensor *x)
{
	Tape *t = b->tape;
	Tensor *inputs = linear(t, x, r.input);
	const Mat carry = b->sequences->cache ? tape_mat(t, b->count, 2 * r.state->value.cols) : (Mat){0};

	for (int i = 0; i < carry.rows; i++)
		state_read(b, r.carry, i, mat_rows(carry, i, 1));
	Tensor *h = recur(t, inputs, dropout(t, r.state, b->dropout.weight, NULL),
	                  (Recurrence){.cell = r.cell, .runs = b->spans, .count = b->count, .carry = carry});

	for (int i = 0; i < carry.rows; i++)
		state_write(b, r.carry, i, mat_rows(carry, i, 1));
	return h;
}

Tensor *recurrent_over(const Batch *b, Recurrent r, Context inputs, bool backwards, bool last_only)
{
	return recur(b->tape, inputs.rows, dropout(b->tape, r.state, b->dropout.weight, NULL),
	             (Recurrence){.cell = r.cell,
	                          .runs = inputs.ranges,
	                          .count = inputs.count,
	                          .backwards = backwards,
	                          .last_only = last_only});
}

Tensor *recurrent_ranges(const Batch *b, Recurrent r, Context x, bool backwards)
{
	return recurrent_over(b, r, context_with(x, linear(b->tape, x.rows, r.input)), backwards, false);
}
