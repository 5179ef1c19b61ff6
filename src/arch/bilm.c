/* A bidirectional language model in the manner of ELMo (Peters et al., 2018).
 *
 * It is two language models, one for each direction, that share the word encoder and the output layer. Neither sees
 * the other's states, so the forward half of a vector holds nothing of later words.
 */
#include "arch/presets.h"
#include "layer/input.h"
#include "layer/recurrent.h"

typedef struct {
	Recurrent layers[2][MAX_RECURRENT_LAYERS]; /* forwards, then reversed */
} Body;

/* Gives the top layer in the batch's direction, or if `all` the word on its own and every layer side by side. */
static Tensor *layers(const Batch *b, const Network *n, bool all)
{
	const Recurrent *stack = ((const Body *)n->body)->layers[b->sequences->reversed];
	Tensor *h = input_read(b, n), *result = h;

	for (int i = 0; i < n->hparams.layers; i++) {
		Tensor *state = recurrent_forwards(b, stack[i], h);

		h = i ? add(b->tape, h, 1, state) : state;
		result = all ? concat(b->tape, result, h) : h;
	}
	return result;
}

static Tensor *hidden_states(const Batch *b, const Network *n)
{
	return layers(b, n, true);
}

static void build(Network *n)
{
	const int units = n->hparams.hidden;
	Body *body = NETWORK_KEEP(n, Body, 0);

	if (n->hparams.embedding != units)
		fail_usage("bilm's layers are mixed, so --embedding and --hidden must be equal");
	if (n->vectors_in.units)
		fail("bilm learns from words alone, but the stream has vectors");
	input_build(n);
	for (int direction = 0; direction < 2; direction++)
		for (int i = 0; i < n->hparams.layers; i++)
			body->layers[direction][i] =
				recurrent_new(n, direction ? "backward" : "forward", i, CELL_LSTM, units, units);
	word_head_build(n, units);
	n->body = body;
	n->hidden_states = hidden_states;
	n->vectors_out = (VectorLayout){.directions = 2, .layers = 1 + n->hparams.layers, .units = units};
}

static Features forward(const Batch *b, const Network *n)
{
	return (Features){.x = layers(b, n, false)};
}

static const SizePreset presets[] = {
	{0, SETTINGS(DROPOUT(0.3, 0.3, 0.2, 0.15), TRAIN(weight_decay, 0.15), TRAIN(lr, 0.005), TRAIN(cooldown, 0.5),
                     TRAIN(sample, 512), TRAIN(batch, 16), TRAIN(epochs, 12))},
	{300000,
         SETTINGS(DROPOUT(0.15, 0.1, 0.1, 0.15), TRAIN(weight_decay, 0.05), TRAIN(batch, 32), TRAIN(epochs, 4))},
	{3000000, SETTINGS(DROPOUT(0.05, 0, 0, 0.1), TRAIN(weight_decay, 0.02), TRAIN(lr, 0.004), TRAIN(epochs, 1))},
	{0},
};

const Architecture bilm_architecture = {
	.name = "bilm",
	.task = TASK_BILM,
	.settings = SETTINGS(WORD_SETTINGS, SHAPE(embedding, 192), SHAPE(hidden, 192), SHAPE(layers, 1),
                             SHAPE(spelling, 128), SHAPE(tie, ON)),
	.presets = presets,
	.paper = SETTINGS(SHAPE(layers, 2), SHAPE(spelling, 256), DROPOUT(0.1, 0, 0, 0.15), FIXED_EPOCHS(10)),
	.build = build,
	.forward = forward,
};
