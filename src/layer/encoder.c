#include "layer/encoder.h"

#include "layer/input.h"

Encoder encoder_new(Network *n, int in)
{
	const int units = (n->hparams.hidden + 1) / 2;
	Encoder e = {.width = 2 * units};

	e.branches = branches_new(n, n->hparams.embedding, e.width, true);
	for (int i = 0; i < n->hparams.layers; i++, in = e.width) {
		e.forward[i] = recurrent_new(n, "forward", i, CELL_LSTM, in, units);
		e.backward[i] = recurrent_new(n, "backward", i, CELL_LSTM, in, units);
	}
	return e;
}

Tensor *encoder_states(const Batch *b, const Network *n, const Encoder *e, Context x)
{
	for (int i = 0; i < n->hparams.layers; i++) {
		x.rows = i ? dropout(b->tape, x.rows, b->dropout.hidden, NULL) : x.rows;
		Tensor *forward = recurrent_ranges(b, e->forward[i], x, false);

		x.rows = concat(b->tape, forward, recurrent_ranges(b, e->backward[i], x, true));
	}
	return x.rows;
}

Context encoder_read(const Batch *sources, const Network *n)
{
	const Encoder *e = n->body;
	Tensor *x = branches_convolve(sources, &n->hparams, &e->branches, input_read(sources, n));

	x = encoder_states(sources, n, e, batch_context(sources, x));
	return batch_context(sources, branches_attend(sources, &n->hparams, &e->branches, x).x);
}
