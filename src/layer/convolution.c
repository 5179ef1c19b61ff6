#include "layer/convolution.h"

Convolution convolution_new(Network *n, const char *name, int in, int out, bool centred)
{
	return (Convolution){.filters = linear_new(n, name, n->hparams.kernel * in, out),
	                     .centred = centred,
	                     .inputs = network_slot(n),
	                     .outputs = network_slot(n)};
}

Tensor *convolve(const Batch *b, const Hparams *s, Convolution c, Tensor *x)
{
	Tape *t = b->tape;
	Context near = context_copied(t, batch_window(b, c.inputs, x, s->kernel, c.centred));
	int *index = TAPE_NEW(t, int, (size_t)b->rows *(size_t)s->kernel), *next = index;

	for (int i = 0; i < b->rows; i++) {
		const int end = c.centred ? i + s->kernel / 2 + 1 : near.ranges[i].to;

		for (int row = end - s->kernel; row < end; row++)
			*next++ = row < near.ranges[i].from || row >= near.ranges[i].to ? NO_ROW : row;
	}
	Tensor *h = activate(t, linear(t, gather(t, near.rows, index, b->rows, s->kernel), c.filters),
	                     (Activation)s->activation);

	if (s->pool == 1)
		return h;
	near = context_copied(t, batch_window(b, c.outputs, h, s->pool, c.centred));
	return pool(t, near.rows, near.ranges, near.count);
}
