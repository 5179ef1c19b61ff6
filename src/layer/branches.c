#include "layer/branches.h"

enum { HEAD_WIDTH = 32 };

Branches branches_new(Network *n, int convolved_width, int attended_width, bool centred)
{
	const Hparams *s = &n->hparams;
	Branches r = {.centred = centred};

	if (s->filters) {
		r.convolution = convolution_new(n, "convolution.0", convolved_width, s->filters, centred);
		r.filtered = linear_new_zero(n, "convolution.1", s->filters, convolved_width);
	}
	if (s->heads) {
		r.norm = norm_new(n, "attention.norm", attended_width, 1e-5f);
		r.qkv = linear_new(n, "attention.project", attended_width, 3 * s->heads * HEAD_WIDTH);
		r.output = linear_new_zero(n, "attention.read", s->heads * HEAD_WIDTH, attended_width);
		r.kv = network_window_slot(n, s->span);
	}
	return r;
}

Tensor *branches_convolve(const Batch *b, const Hparams *s, const Branches *r, Tensor *x)
{
	if (!s->filters)
		return x;
	return add(b->tape, x, BRANCH_SCALE,
	           linear(b->tape, locked_dropout(b, convolve(b, s, r->convolution, x)), r->filtered));
}

Features branches_attend(const Batch *b, const Hparams *s, const Branches *r, Tensor *x)
{
	const int inner = s->heads * HEAD_WIDTH;
	Tape *t = b->tape;

	if (!s->heads)
		return (Features){.x = x};
	Tensor *qkv = linear(t, locked_dropout(b, layer_norm(t, x, r->norm)), r->qkv);
	const Context kv = batch_window(b, r->kv, columns(t, qkv, inner, 2 * inner), s->span, r->centred);
	const Attended a = attention(t, (Attention){.queries = columns(t, qkv, 0, inner),
	                                            .keys = context_columns(t, kv, 0, inner),
	                                            .values = context_columns(t, kv, inner, inner),
	                                            .heads = s->heads,
	                                            .keep_weights = true});

	x = add(t, x, BRANCH_SCALE, linear(t, a.output, r->output));
	return (Features){.x = x, .attention = a.weights, .heads = s->heads, .attended = kv.ranges};
}
