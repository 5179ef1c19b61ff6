/* The baseline of the paper's section 2.2: a Bi-LSTM whose last states attend over all its states. */
#include "arch/presets.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

typedef struct {
	Stack stack;
	Linear query, read;
} Body;

static void *build(Model *m)
{
	Body *b = NEW(Body, 1);

	if (!m->settings.backward)
		fail_usage("bilstm-attention needs --backward above 0");
	b->stack = stack_new(m, CELL_LSTM, m->settings.embedding);
	m->width = b->stack.width;
	m->attends = true;
	b->query = linear_new(m, "attention.query", m->width, stack_state_width(m));
	b->read = branch_new(m, "attention.read", stack_state_width(m), m->width);
	return b;
}

static Features run(Batch *p, const Model *m)
{
	const Body *b = m->body;
	Tape *t = p->tape;
	Context states;
	Tensor *h = stack_run(p, m, &b->stack, input_read(p, m), &states);
	Tensor *a = softmax(t, attention_scores(t, linear(t, h, b->query), states, 1), 1);

	Tensor *z = linear(t, drop(p, m, attention_apply(t, a, states, 1)), b->read);

	return (Features){.x = add(t, h, m->settings.residual ? BRANCH_SCALE / 4 : 1, z),
	                  .attention = a,
	                  .heads = 1,
	                  .seen = states.ranges};
}

const Architecture bilstm_attention_architecture = {
	"bilstm-attention",
	TASK_NEXT_WORD,
	"backward=32 window=8 residual=on pointer=off" NEXT_WORD_SHAPE,
	next_word_tiers,
	"embedding=16 layers=2 growth=2 backward=256 window=0" NEXT_WORD_PAPER,
	build,
	run,
};
