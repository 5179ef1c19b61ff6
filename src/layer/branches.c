#include "layer/branches.h"

enum { HEAD_WIDTH = 32 };

Branches branches_new(Model *m, int convolved_width, int attended_width, bool centred)
{
	const Settings *s = &m->settings;
	Branches b = {.centred = centred};

	if (s->filters) {
		b.filters = linear_new(m, "convolution.0", s->kernel * convolved_width, s->filters);
		b.filtered = branch_new(m, "convolution.1", s->filters, convolved_width);
	}
	if (s->heads) {
		b.norm = norm_new(m, "attention.norm", attended_width);
		b.project = linear_new(m, "attention.project", attended_width, 3 * s->heads * HEAD_WIDTH);
		b.read = branch_new(m, "attention.read", s->heads * HEAD_WIDTH, attended_width);
	}
	return b;
}

Tensor *feature_map(Batch *p, const Model *m, Tensor *x, Linear filters, bool centred)
{
	Tensor *h = activate(p->tape, convolve(p, x, filters, centred), (Activation)m->settings.activation);

	if (m->settings.pool == 1)
		return h;
	const Context near = surroundings(p, h, m->settings.pool, centred);

	return pool(p->tape, near.rows, near.ranges, near.count);
}

Tensor *branches_convolve(Batch *p, const Model *m, const Branches *b, Tensor *x)
{
	if (!m->settings.filters)
		return x;
	Tensor *h = drop(p, m, feature_map(p, m, x, b->filters, b->centred));

	return add(p->tape, x, BRANCH_SCALE, linear(p->tape, h, b->filtered));
}

Features branches_attend(Batch *p, const Model *m, const Branches *b, Tensor *x)
{
	const int heads = m->settings.heads, inner = heads * HEAD_WIDTH;
	Tape *t = p->tape;

	if (!heads)
		return (Features){.x = x};
	Tensor *qkv = linear(t, drop(p, m, layer_norm(t, x, b->norm)), b->project);
	Tensor *both = columns(t, qkv, inner, 2 * inner);
	const Context seen =
		b->centred ? surroundings(p, both, m->settings.span, true) : recall_apart(p, both, m->settings.span);
	Tensor *a = softmax(
		t, attention_scores(t, columns(t, qkv, 0, inner), context_columns(t, seen, 0, inner), heads), heads);
	Tensor *z = linear(t, attention_apply(t, a, context_columns(t, seen, inner, inner), heads), b->read);

	return (Features){.x = add(t, x, BRANCH_SCALE, z), .attention = a, .heads = heads, .seen = seen.ranges};
}
