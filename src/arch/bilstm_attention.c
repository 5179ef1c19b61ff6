/* The baseline of the CANBLWO paper's section 2.2: a Bi-LSTM whose last states attend over all its states. */
#include "arch/presets.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

typedef struct {
	RnnStack stack;
	Linear query, output;
} Body;

static void build(Network *n)
{
	Body *body = NETWORK_KEEP(n, Body, 0);

	if (!n->hparams.backward)
		fail_usage("bilstm-attention needs --backward above 0");
	input_build(n);
	body->stack = rnn_stack_new(n, CELL_LSTM, n->hparams.embedding);
	body->query = linear_new(n, "attention.query", body->stack.width, body->stack.state_width);
	body->output = linear_new_zero(n, "attention.read", body->stack.state_width, body->stack.width);
	word_head_build(n, body->stack.width);
	n->body = body;
	n->attends = true;
}

static Features forward(const Batch *b, const Network *n)
{
	const Body *body = n->body;
	Tape *t = b->tape;
	Context states;
	Tensor *h = rnn_stack_run(b, &n->hparams, &body->stack, input_read(b, n), &states);
	const Attended a = attention(t, (Attention){.queries = linear(t, h, body->query),
	                                            .keys = states,
	                                            .values = states,
	                                            .heads = 1,
	                                            .keep_weights = true});

	h = add(t, h, n->hparams.residual ? BRANCH_SCALE / 4 : 1, linear(t, locked_dropout(b, a.output), body->output));
	return (Features){.x = h, .attention = a.weights, .heads = 1, .attended = states.ranges};
}

const Architecture bilstm_attention_architecture = {
	.name = "bilstm-attention",
	.task = TASK_LM,
	.settings = SETTINGS(LM_SETTINGS, SHAPE(backward, 32), SHAPE(window, 8), SHAPE(residual, ON)),
	.presets = lm_presets,
	.paper = SETTINGS(LM_PAPER, SHAPE(embedding, 16), SHAPE(layers, 2), SHAPE(growth, 2), SHAPE(backward, 256),
                          SHAPE(window, 0)),
	.build = build,
	.forward = forward,
};
