/* The worked example of baleen-internals(7), where a test holds it to these lines. */
#include "arch/presets.h"
#include "layer/convolution.h"
#include "layer/input.h"

static void build(Network *n)
{
	const Hparams *s = &n->hparams;
	Convolution *c = NETWORK_KEEP(n, Convolution, 0);

	input_build(n);
	*c = convolution_new(n, "conv", s->embedding, s->filters, false);
	word_head_build(n, s->filters);
	n->body = c;
}

static Features forward(const Batch *b, const Network *n)
{
	const Convolution *c = n->body;

	return (Features){.x = convolve(b, &n->hparams, *c, input_read(b, n))};
}

const Architecture conv_architecture = {
	.name = "conv",
	.task = TASK_LM,
	.settings = SETTINGS(WORD_SETTINGS, CONVOLUTION(256)),
	.presets = lm_presets,
	.paper = SETTINGS(LM_PAPER),
	.build = build,
	.forward = forward,
};
