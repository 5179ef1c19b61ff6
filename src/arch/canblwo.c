/* CANBLWO: convolution, attention and a Bi-LSTM (IAJIT 21(4), 2024, Eqs. 55-62).
 *
 * As published, each part feeds the next. In the residual form each is a branch that starts shut.
 */
#include "arch/presets.h"
#include "layer/branches.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

typedef struct {
	Convolution convolutions[2]; /* as published */
	Linear score;                /* as published: a score for each position and head */
	CacheSlot past;
	Branches branches; /* the residual form */
	RnnStack stack;
} Body;

/* Declares the parts before the Bi-LSTM, and returns the width of their result. */
static int build_published(Network *n, Body *body)
{
	const Hparams *s = &n->hparams;
	const int width = s->filters ? 2 * s->filters : s->embedding;

	if (s->filters) {
		body->convolutions[0] = convolution_new(n, "convolution.0", s->embedding, s->filters, false);
		body->convolutions[1] = convolution_new(n, "convolution.1", s->filters, width, false);
	}
	if (s->heads && width % s->heads)
		fail_usage("--heads %d does not divide the %d features that attention reads", s->heads, width);
	if (s->heads) {
		body->score = linear_new(n, "attention.score", width, s->heads);
		body->past = network_window_slot(n, s->span);
	}
	return width;
}

static void build(Network *n)
{
	const Hparams *s = &n->hparams;
	Body *body = NETWORK_KEEP(n, Body, 0);

	input_build(n);
	body->stack = rnn_stack_new(n, CELL_LSTM, s->residual ? s->embedding : build_published(n, body));
	if (s->residual)
		body->branches = branches_new(n, s->embedding, body->stack.width, false);
	word_head_build(n, body->stack.width);
	n->body = body;
	n->attends = s->heads;
}

static Features forward_published(const Batch *b, const Hparams *s, const Body *body, Tensor *h)
{
	Tape *t = b->tape;
	Features f = {.heads = s->heads};

	for (int i = 0; i < 2 && s->filters; i++)
		h = convolve(b, s, body->convolutions[i], h);
	if (s->heads) { /* Every query is 1, as a score depends on its position alone (Eq. 57). */
		const Context past = context_copied(t, kv_cache_append(b, body->past, h, s->span));
		const Attended a =
			attention(t, (Attention){.queries = tape_filled(t, b->rows, s->heads, 1),
		                                 .keys = context_with(past, linear(t, past.rows, body->score)),
		                                 .values = past,
		                                 .heads = s->heads,
		                                 .keep_weights = true});

		f.attention = a.weights;
		f.attended = past.ranges;
		h = add(t, h, 1, a.output); /* h_t + z_t, Eq. 58 */
	}
	f.x = rnn_stack_run(b, s, &body->stack, h, NULL); /* Eqs. 59-61 */
	return f;
}

static Features forward(const Batch *b, const Network *n)
{
	const Hparams *s = &n->hparams;
	const Body *body = n->body;
	Tensor *x = input_read(b, n);

	if (!s->residual)
		return forward_published(b, s, body, x);
	x = rnn_stack_run(b, s, &body->stack, branches_convolve(b, s, &body->branches, x), NULL);
	return branches_attend(b, s, &body->branches, x);
}

const Architecture canblwo_architecture = {
	.name = "canblwo",
	.task = TASK_LM,
	.settings = SETTINGS(LM_SETTINGS, CONVOLUTION(128), SHAPE(heads, 4), SHAPE(backward, 32), SHAPE(window, 4),
                             SHAPE(residual, ON), SHAPE(pointer, ON), TRAIN(mix, 5)),
	.presets = lm_presets,
	.paper = SETTINGS(LM_PAPER, SHAPE(embedding, 32), SHAPE(kernel, 5), SHAPE(filters, 128), SHAPE(heads, 1),
                          SHAPE(span, 0), SHAPE(backward, 256), SHAPE(window, 0)),
	.build = build,
	.forward = forward,
};
