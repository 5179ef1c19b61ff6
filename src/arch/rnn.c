/* The baselines that are an embedding and recurrent layers alone: rnn, lstm and bilstm. */
#include "arch/presets.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

static void build(Network *n, Cell cell)
{
	RnnStack *stack = NETWORK_KEEP(n, RnnStack, 0);

	input_build(n);
	*stack = rnn_stack_new(n, cell, n->hparams.embedding);
	word_head_build(n, stack->width);
	n->body = stack;
}

static void build_rnn(Network *n)
{
	build(n, CELL_RNN);
}

static void build_lstm(Network *n)
{
	build(n, CELL_LSTM);
}

static Features forward(const Batch *b, const Network *n)
{
	return (Features){.x = rnn_stack_run(b, &n->hparams, n->body, input_read(b, n), NULL)};
}

/* Without gates a network needs a lower rate, and bears less dropout. */
static const SizePreset rnn_presets[] = {
	{0, SETTINGS(DROPOUT(0.3, 0.45, 0.15, 0.05), TRAIN(weight_decay, 0.35), TRAIN(lr, 0.002), TRAIN(cooldown, 0.5),
                     TRAIN(sample, 512), TRAIN(batch, 4), TRAIN(epochs, 24), TRAIN(patience, 6))},
	{15000, SETTINGS(TRAIN(batch, 16), TRAIN(epochs, 16))},
	{500000, SETTINGS(DROPOUT(0.1, 0.2, 0, 0.02), TRAIN(weight_decay, 0.1), TRAIN(batch, 32), TRAIN(epochs, 8))},
	{3000000, SETTINGS(DROPOUT(0, 0.05, 0, 0.02), TRAIN(weight_decay, 0.03), TRAIN(batch, 64), TRAIN(epochs, 3))},
	{0},
};

const Architecture rnn_architecture = {
	.name = "rnn",
	.task = TASK_LM,
	.settings = SETTINGS(LM_SETTINGS),
	.presets = rnn_presets,
	.paper = SETTINGS(LM_PAPER, SHAPE(embedding, 32)),
	.build = build_rnn,
	.forward = forward,
};

const Architecture lstm_architecture = {
	.name = "lstm",
	.task = TASK_LM,
	.settings = SETTINGS(LM_SETTINGS),
	.presets = lm_presets,
	.paper = SETTINGS(LM_PAPER, SHAPE(embedding, 32)),
	.build = build_lstm,
	.forward = forward,
};

const Architecture bilstm_architecture = {
	.name = "bilstm",
	.task = TASK_LM,
	.settings = SETTINGS(LM_SETTINGS, SHAPE(backward, 32), SHAPE(window, 4), SHAPE(residual, ON)),
	.presets = lm_presets,
	.paper = SETTINGS(LM_PAPER, SHAPE(embedding, 32), SHAPE(backward, 256), SHAPE(window, 0)),
	.build = build_lstm,
	.forward = forward,
};
