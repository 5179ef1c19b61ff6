/* A label for each word, from the encoder's state at that word and the label before. */
#include "arch/presets.h"
#include "layer/encoder.h"

enum { LABEL_WIDTH = 16 };

typedef struct {
	Encoder encoder;
	Tensor *labels;
} Body;

static void *build(Model *m)
{
	Body *b = NEW(Body, 1);

	b->encoder = encoder_new(m, m->settings.embedding);
	b->labels = weights_add(&m->weights, (int)vocab_size(&m->labels), LABEL_WIDTH, 0.1f, "labels");
	m->width = b->encoder.width + LABEL_WIDTH;
	return b;
}

static Features run(Batch *p, const Model *m)
{
	const Body *b = m->body;
	Tape *t = p->tape;
	Batch sources = batch_of_sources(p);
	Tensor *h = recall_aligned(p, encoder_read(&sources, m, &b->encoder), sources.sequences);

	return (Features){.x = concat(t, h, gather(t, b->labels, (const int *)p->ids, p->rows, 1))};
}

static const SizePreset tiers[] = {
	{0, "dropout=0.3 input-dropout=0.3 weight-dropout=0.2 word-dropout=0.25 weight-decay=0.05 lr=0.005 "
            "cooldown=0.5 batch=16 "
            "average=1 epochs=12"},
	{200000, "batch=32 epochs=6"},
	{3000000, "dropout=0.1 input-dropout=0.1 epochs=3"},
	{0},
};

const Architecture tagger_architecture = {
	"tagger",
	TASK_LABEL,
	"embedding=128 hidden=256 layers=1 kernel=3 filters=128 pool=1 activation=relu heads=4 span=64 features=0 "
	"spelling=128",
	tiers,
	"embedding=32 hidden=512 kernel=5 filters=128 heads=1" NEXT_WORD_PAPER,
	build,
	run,
};
