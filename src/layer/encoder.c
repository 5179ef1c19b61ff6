#include "layer/encoder.h"

#include "layer/input.h"

Encoder encoder_new(Model *m, int in)
{
	const int units = (m->settings.hidden + 1) / 2;
	Encoder e = {.width = 2 * units};

	e.branches = branches_new(m, m->settings.embedding, e.width, true);
	for (int i = 0; i < m->settings.layers; i++, in = e.width) {
		e.forward[i] = recurrent_new(m, "forward", i, CELL_LSTM, in, units);
		e.backward[i] = recurrent_new(m, "backward", i, CELL_LSTM, in, units);
	}
	return e;
}

Tensor *encoder_states(Tape *t, const Model *m, const Encoder *e, Context sequences)
{
	Tensor *x = sequences.rows;

	for (int i = 0; i < m->settings.layers; i++) {
		x = i ? dropout(t, x, m->settings.dropout, NULL) : x;
		Tensor *f = recurrent_over(t, m, e->forward[i],
		                           context_with(sequences, linear(t, x, e->forward[i].input)), false, false);
		Tensor *b = recurrent_over(t, m, e->backward[i],
		                           context_with(sequences, linear(t, x, e->backward[i].input)), true, false);

		x = concat(t, f, b);
	}
	return x;
}

Tensor *encoder_read(Batch *sources, const Model *m, const Encoder *e)
{
	if (!sources->rows)
		return tape_tensor(sources->tape, 0, e->width);
	Tensor *x = branches_convolve(sources, m, &e->branches, input_read(sources, m));
	Tensor *h = encoder_states(sources->tape, m, e, (Context){x, sources->sequences, sources->count, NULL});

	return branches_attend(sources, m, &e->branches, h).x;
}
