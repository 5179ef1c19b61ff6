#include "layer/network.h"

enum {
	MAX_QUADRATIC_WORDS = 256,
	GROUP_ROWS = 576 /* enough to keep the products busy, and few enough for the CPU's cache */
};

float initial_deviation(int inputs)
{
	return 1 / sqrtf(3 * (float)inputs);
}

static Linear declare(Network *n, const char *name, int in, int out, float deviation)
{
	Tensor *w = weights_add(&n->weights, out, in, deviation, "%s.weight", name);

	return (Linear){.w = w, .b = weights_add(&n->weights, 1, out, 0, "%s.bias", name)};
}

Linear linear_new(Network *n, const char *name, int in, int out)
{
	return declare(n, name, in, out, initial_deviation(in));
}

Linear linear_new_zero(Network *n, const char *name, int in, int out)
{
	return declare(n, name, in, out, 0);
}

Norm norm_new(Network *n, const char *name, int width, float epsilon)
{
	Tensor *gain = weights_add(&n->weights, 1, width, 0, "%s.gain", name);

	return (Norm){.gain = gain, .bias = weights_add(&n->weights, 1, width, 0, "%s.bias", name), .epsilon = epsilon};
}

CacheSlot network_window_slot(Network *n, int window)
{
	if (!window)
		n->processor.max_words = MAX_QUADRATIC_WORDS;
	return network_slot(n);
}

static Tensor *read_group(const Network *n, const Batch *b, const Interval *wanted)
{
	int *index = TAPE_NEW(b->tape, int, b->rows), rows = 0;

	for (int i = 0; i < b->count; i++)
		for (int position = wanted[i].from; position < wanted[i].to; position++)
			index[rows++] = b->spans[i].from + position;
	return gather(b->tape, n->hidden_states(b, n), index, rows, 1);
}

Tensor *network_read(const Network *n, Tape *t, const Sequence *sequences, const Interval *wanted, int count,
                     DropoutRates dropout)
{
	if (t->recording)
		return read_group(n, batch_new(t, sequences, count, dropout), wanted);
	int total = 0;

	for (int i = 0; i < count; i++)
		total += wanted[i].to - wanted[i].from;
	Tensor *all = tape_tensor(t, total, n->vectors_out.layers * n->vectors_out.units);
	const ArenaMark mark = t->arena.top;

	for (int first = 0, done = 0, end; first < count; first = end) {
		int rows = sequences[first].to;

		for (end = first + 1; end < count && rows + sequences[end].to <= GROUP_ROWS; end++)
			rows += sequences[end].to;
		const Mat states =
			read_group(n, batch_new(t, sequences + first, end - first, dropout), wanted + first)->value;

		mat_copy(mat_rows(all->value, done, states.rows), states);
		done += states.rows;
		arena_release(&t->arena, mark);
	}
	return all;
}
