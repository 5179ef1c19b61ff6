#include "layer/layers.h"

/* Uniform within 1 / sqrt(inputs), as is usual. */
static float deviation_for(int inputs)
{
	return 1 / sqrtf(3 * (float)inputs);
}

static Linear declare(Model *m, const char *name, int in, int out, float deviation)
{
	Tensor *w = weights_add(&m->weights, out, in, deviation, "%s.weight", name);

	return (Linear){w, weights_add(&m->weights, 1, out, 0, "%s.bias", name)};
}

Linear linear_new(Model *m, const char *name, int in, int out)
{
	return declare(m, name, in, out, deviation_for(in));
}

Linear branch_new(Model *m, const char *name, int in, int out)
{
	return declare(m, name, in, out, 0);
}

Norm norm_new(Model *m, const char *name, int width)
{
	Tensor *gain = weights_add(&m->weights, 1, width, 0, "%s.gain", name);

	return (Norm){gain, weights_add(&m->weights, 1, width, 0, "%s.bias", name), 1e-5f};
}

Recurrent recurrent_new(Model *m, const char *name, int layer, Cell cell, int in, int units)
{
	const int gates = cell_gates(cell) * units;
	char *numbered = string_printf("%s.%d", name, layer);
	const Linear input = linear_new(m, numbered, in, gates);
	Tensor *state = weights_add(&m->weights, gates, units, deviation_for(units), "%s.state", numbered);

	free(numbered);
	return (Recurrent){cell, input, state};
}

static Tensor *state_weights(Tape *t, const Model *m, Recurrent r)
{
	return dropout(t, r.state, m->settings.weight_dropout, NULL);
}

Tensor *recurrent_forwards(Batch *p, const Model *m, Recurrent r, Tensor *x)
{
	Tensor *inputs = linear(p->tape, x, r.input);

	return pass_recur(p, inputs, state_weights(p->tape, m, r), r.cell);
}

Tensor *recurrent_over(Tape *t, const Model *m, Recurrent r, Context inputs, bool backwards, bool last_only)
{
	return recur(t, inputs.rows, state_weights(t, m, r),
	             (Recurrence){r.cell, inputs.ranges, inputs.count, backwards, last_only, {0}});
}

Tensor *drop(Batch *p, const Model *m, Tensor *x)
{
	return dropout(p->tape, x, m->settings.dropout, p->sequence);
}

Context surroundings(Batch *p, Tensor *x, int width, bool centred)
{
	if (!centred)
		return recall(p, x, width);
	Interval *ranges = TAPE_NEW(p->tape, Interval, p->rows);

	for (int row = 0; row < p->rows; row++) {
		const Interval all = p->sequences[p->sequence[row]];

		ranges[row] = width ? (Interval){MAX(all.from, row - (width - 1) / 2), MIN(all.to, row + width / 2 + 1)}
		                    : all;
	}
	return (Context){x, ranges, p->rows, NULL};
}

Tensor *convolve(Batch *p, Tensor *x, Linear filters, bool centred)
{
	const int kernel = filters.w->value.cols / x->value.cols, places = p->rows * kernel;
	const Context near = surroundings(p, x, kernel, centred);
	int *index = TAPE_NEW(p->tape, int, places), *next = index;

	for (int i = 0; i < p->rows; i++) {
		const int end = centred ? i + kernel / 2 + 1 : near.ranges[i].to;

		for (int row = end - kernel; row < end; row++)
			*next++ = row < near.ranges[i].from || row >= near.ranges[i].to ? NO_ROW : row;
	}
	return linear(p->tape, gather(p->tape, near.rows, index, p->rows, kernel), filters);
}
