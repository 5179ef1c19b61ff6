/* A bidirectional language model in the manner of ELMo (Peters et al., 2018).
 *
 * It is two next-word models, one for each direction, that share the word encoder and the output layer. Neither sees
 * the other's states, so the forward half of a vector holds nothing of later words.
 */
#include "arch/bilm.h"

#include "layer/input.h"
#include "layer/layers.h"

typedef struct {
	Recurrent layers[2][MAX_LAYERS]; /* forwards, then reversed */
} Body;

static void *build(Model *m)
{
	const int units = m->settings.hidden;
	Body *b = NEW(Body, 1);

	if (m->settings.embedding != units)
		fail_usage("bilm's layers are mixed, so --embedding and --hidden must be equal");
	if (m->vectors.path)
		fail("bilm learns from words alone, but the stream has vectors");
	for (int direction = 0; direction < 2; direction++)
		for (int i = 0; i < m->settings.layers; i++)
			b->layers[direction][i] =
				recurrent_new(m, direction ? "backward" : "forward", i, CELL_LSTM, units, units);
	m->width = units;
	return b;
}

/* The top layer, or all of them side by side. */
static Tensor *layers(Batch *p, const Model *m, bool all)
{
	const Recurrent *stack = ((const Body *)m->body)->layers[p->items[0].reversed];
	Tensor *h = input_read(p, m), *result = h;

	for (int i = 0; i < m->settings.layers; i++) {
		Tensor *state = recurrent_forwards(p, m, stack[i], h);

		h = i ? add(p->tape, h, 1, state) : state;
		result = all ? concat(p->tape, result, h) : h;
	}
	return result;
}

Tensor *bilm_layers(Batch *p, const Model *m)
{
	return layers(p, m, true);
}

static Features run(Batch *p, const Model *m)
{
	return (Features){.x = layers(p, m, false)};
}

static const SizePreset tiers[] = {
	{0,
         "dropout=0.3 input-dropout=0.3 weight-dropout=0.2 word-dropout=0.15 weight-decay=0.15 lr=0.005 cooldown=0.5 "
         "sample=512 batch=16 epochs=12"},
	{300000, "dropout=0.15 input-dropout=0.1 weight-dropout=0.1 weight-decay=0.05 batch=32 epochs=4"},
	{3000000, "dropout=0.05 input-dropout=0 weight-dropout=0 word-dropout=0.1 weight-decay=0.02 lr=0.004 epochs=1"},
	{0},
};

const Architecture bilm_architecture = {
	"bilm",
	TASK_VECTORS,
	"embedding=192 hidden=192 layers=1 spelling=128 tie=on",
	tiers,
	"layers=2 spelling=256 word-dropout=0.15 dropout=0.1 epochs=10 patience=0 keep=last hold-out=0",
	build,
	run,
};
