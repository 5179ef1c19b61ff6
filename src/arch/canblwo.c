/* CANBLWO: convolution, attention and a Bi-LSTM (IAJIT 21(4), 2024, Eqs. 55-62).
 *
 * As published, each part feeds the next. In the residual form each is a branch that starts shut.
 */
#include "arch/presets.h"
#include "layer/branches.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

typedef struct {
	Linear convolutions[2];
	Linear score;      /* as published: a score for each position and head */
	Branches branches; /* the residual form */
	Stack stack;
} Body;

static void build_published(Model *m, Body *b)
{
	const Settings *s = &m->settings;
	const int width = s->filters ? 2 * s->filters : s->embedding;

	if (s->filters) {
		b->convolutions[0] = linear_new(m, "convolution.0", s->kernel * s->embedding, s->filters);
		b->convolutions[1] = linear_new(m, "convolution.1", s->kernel * s->filters, width);
	}
	if (s->heads && width % s->heads)
		fail_usage("--heads %d does not divide the %d features that attention reads", s->heads, width);
	if (s->heads)
		b->score = linear_new(m, "attention.score", width, s->heads);
	b->stack = stack_new(m, CELL_LSTM, width);
}

static void build_residual(Model *m, Body *b)
{
	b->stack = stack_new(m, CELL_LSTM, m->settings.embedding);
	b->branches = branches_new(m, m->settings.embedding, b->stack.width, false);
}

static void *build(Model *m)
{
	Body *b = NEW(Body, 1);

	(m->settings.residual ? build_residual : build_published)(m, b);
	m->width = b->stack.width;
	m->attends = m->settings.heads;
	return b;
}

static Features run_published(Batch *p, const Model *m, const Body *b)
{
	const int heads = m->settings.heads;
	Tape *t = p->tape;
	Features f = {.heads = heads};
	Tensor *h = input_read(p, m);

	for (int i = 0; i < 2 && m->settings.filters; i++)
		h = feature_map(p, m, h, b->convolutions[i], false);
	if (heads) {
		const Context past = recall(p, h, m->settings.span);
		Tensor *ones = tape_filled(t, p->rows, heads, 1); /* a score depends on its position alone */

		f.attention =
			softmax(t, attention_scores(t, ones, context_with(past, linear(t, past.rows, b->score)), heads),
		                heads); /* Eq. 57 */
		f.seen = past.ranges;
		h = add(t, h, 1, attention_apply(t, f.attention, past, heads)); /* h_t + z_t, Eq. 58 */
	}
	f.x = stack_run(p, m, &b->stack, h, NULL); /* Eqs. 59-61 */
	return f;
}

static Features run_residual(Batch *p, const Model *m, const Body *b)
{
	Tensor *x = branches_convolve(p, m, &b->branches, input_read(p, m));

	return branches_attend(p, m, &b->branches, stack_run(p, m, &b->stack, x, NULL));
}

static Features run(Batch *p, const Model *m)
{
	return (m->settings.residual ? run_residual : run_published)(p, m, m->body);
}

const Architecture canblwo_architecture = {
	"canblwo",
	TASK_NEXT_WORD,
	"kernel=3 filters=128 pool=1 activation=relu heads=4 backward=32 window=4 residual=on pointer=on "
	"mix=5" NEXT_WORD_SHAPE,
	next_word_tiers,
	"embedding=32 kernel=5 filters=128 heads=1 span=0 backward=256 window=0" NEXT_WORD_PAPER,
	build,
	run,
};
