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

Tensor *recurrent_over(const Batch *b, Recurrent r, Context inputs, Recurrence how)
{
	how.cell = r.cell;
	how.runs = inputs.ranges;
	how.count = inputs.count;
	return recur(b->tape, inputs.rows, dropout(b->tape, r.state, b->dropout.weight, NULL), how);
}

Tensor *recurrent_forwards(const Batch *b, Recurrent r, Tensor *x)
{
	const Mat carry = b->sequences->cache ? tape_mat(b->tape, b->count, 2 * r.state->value.cols) : (Mat){0};

	for (int i = 0; i < carry.rows; i++)
		state_read(b, r.carry, i, mat_rows(carry, i, 1));
	Tensor *h = recurrent_over(b, r, batch_context(b, linear(b->tape, x, r.input)), (Recurrence){.carry = carry});

	for (int i = 0; i < carry.rows; i++)
		state_write(b, r.carry, i, mat_rows(carry, i, 1));
	return h;
}

Tensor *recurrent_ranges(const Batch *b, Recurrent r, Context x, bool backwards)
{
	x.rows = linear(b->tape, x.rows, r.input);
	return recurrent_over(b, r, x, (Recurrence){.backwards = backwards});
}
