/* The baselines that are an embedding and a stack alone: rnn, lstm and bilstm. */
#include "arch/presets.h"
#include "layer/input.h"
#include "layer/rnn_stack.h"

static void *build(Model *m)
{
	Stack *s = NEW(Stack, 1);

	*s = stack_new(m, m->architecture == &rnn_architecture ? CELL_RNN : CELL_LSTM, m->settings.embedding);
	m->width = s->width;
	return s;
}

static Features run(Batch *p, const Model *m)
{
	return (Features){.x = stack_run(p, m, m->body, input_read(p, m), NULL)};
}

/* Without gates a network needs a lower rate, and bears less dropout. */
static const SizePreset rnn_tiers[] = {
	{0,
         "dropout=0.3 input-dropout=0.45 weight-dropout=0.15 word-dropout=0.05 weight-decay=0.35 lr=0.002 cooldown=0.5 "
         "sample=512 batch=4 epochs=24 patience=6"},
	{15000, "batch=16 epochs=16"},
	{500000, "dropout=0.1 input-dropout=0.2 weight-dropout=0 word-dropout=0.02 weight-decay=0.1 batch=32 epochs=8"},
	{3000000, "dropout=0 input-dropout=0.05 weight-decay=0.03 batch=64 epochs=3"},
	{0},
};

const Architecture rnn_architecture = {
	"rnn", TASK_NEXT_WORD, "pointer=off" NEXT_WORD_SHAPE, rnn_tiers, "embedding=32" NEXT_WORD_PAPER, build, run,
};

const Architecture lstm_architecture = {
	"lstm", TASK_NEXT_WORD, "pointer=off" NEXT_WORD_SHAPE, next_word_tiers, "embedding=32" NEXT_WORD_PAPER, build,
	run,
};

const Architecture bilstm_architecture = {
	"bilstm",
	TASK_NEXT_WORD,
	"backward=32 window=4 residual=on pointer=off" NEXT_WORD_SHAPE,
	next_word_tiers,
	"embedding=32 backward=256 window=0" NEXT_WORD_PAPER,
	build,
	run,
};
