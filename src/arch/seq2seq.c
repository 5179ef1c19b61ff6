/* An encoder-decoder: a BiLSTM reads the source, and an LSTM writes the target while attending to it (Luong, Pham and
 * Manning, 2015). With the pointer, the same scores compete with the vocabulary for the next word, which copies.
 * The decoder then also reads the source where the last word stands (Gu et al., 2016), and weighs the trail's cues.
 */
#include "arch/presets.h"
#include "layer/copy_alignment.h"
#include "layer/encoder.h"
#include "layer/input.h"

#define SOURCE_SCALE 0.5f /* of what joins the decoder's input */
#define SHARPNESS 2.f     /* copying needs attention that is narrower than a scaled dot product starts out */

typedef struct {
	Encoder encoder;
	Linear bridge;
	Recurrent decoder;
	Linear query, merge;
	Linear sentinel, place, coverage, lexical; /* with the pointer */
} Body;

static void *build(Model *m)
{
	const Settings *s = &m->settings;
	Body *b = NEW(Body, 1);

	b->encoder = encoder_new(m, s->embedding);
	b->bridge = linear_new(m, "bridge", b->encoder.width, s->embedding);
	b->decoder = recurrent_new(m, "decoder", 0, CELL_LSTM, s->embedding, s->hidden);
	b->query = linear_new(m, "query", s->hidden, b->encoder.width);
	m->width = s->embedding;
	b->merge = linear_new(m, "merge", s->hidden + b->encoder.width, m->width);
	if (s->pointer) {
		b->sentinel = linear_new(m, "sentinel", s->hidden + b->encoder.width, 1);
		b->place = linear_new(m, "place", b->encoder.width, s->embedding);
		b->coverage = branch_new(m, "cues", s->hidden, COVERAGE_FEATURES);
		b->lexical = linear_new(m, "lexical", s->embedding, m->width);
	}
	m->attends = true;
	return b;
}

/* The last state of each direction. It joins every input of the decoder, which so needs no starting state. */
static Tensor *encoder_summary(Tape *t, Context source)
{
	const int units = source.rows->value.cols / 2;
	Tensor *forward = context_ends(t, context_columns(t, source, 0, units), true);

	return concat(t, forward, context_ends(t, context_columns(t, source, units, units), false));
}

/* Their own embeddings lead a tied softmax to the attended words and their kin (Nguyen and Chiang, 2018). */
static Tensor *attended_words(Batch *p, Batch *sources, const Model *m, Tensor *attention)
{
	const Body *b = m->body;
	Tensor *words = attention_apply(p->tape, attention, recall_source(p, sources, input_embedding(sources, m)), 1);

	return add(p->tape, words, 1, linear(p->tape, words, b->lexical));
}

static Features run(Batch *p, const Model *m)
{
	const Body *b = m->body;
	Tape *t = p->tape;
	Batch sources = batch_of_sources(p);
	const Context source = recall_source(p, &sources, encoder_read(&sources, m, &b->encoder));
	const CopyAlignment alignment = m->settings.pointer ? copy_align(p) : (CopyAlignment){0};
	Tensor *y = input_embedding(p, m);

	y = add(t, y, SOURCE_SCALE, linear(t, drop(p, m, encoder_summary(t, source)), b->bridge));
	if (alignment.places)
		y = add(t, y, SOURCE_SCALE, linear(t, drop(p, m, context_at(t, source, alignment.places)), b->place));
	Tensor *h = recurrent_forwards(p, m, b->decoder, y);
	Tensor *scores = attention_scores(t, add(t, NULL, SHARPNESS, linear(t, h, b->query)), source, 1);

	if (alignment.coverage) {
		Tensor *worth = reshape(t, linear(t, h, b->coverage), p->rows * COVERAGE_FEATURES, 1);

		scores = add(t, scores, SHARPNESS, gather(t, worth, alignment.coverage, p->rows, alignment.widest));
	}
	Tensor *a = softmax(t, scores, 1);
	Tensor *z = concat(t, h, attention_apply(t, a, source, 1));
	Features f = {.x = linear(t, dropout(t, z, m->settings.dropout / 3, NULL), b->merge),
	              .attention = a,
	              .heads = 1,
	              .seen = source.ranges};

	if (m->settings.pointer) {
		f.x = add(t, f.x, 1, attended_words(p, &sources, m, a));
		f.pointer = concat(t, linear(t, z, b->sentinel), scores);
		f.pointed = source.ranges;
	}
	return f;
}

static const SizePreset tiers[] = {
	{0, "min-count=5 dropout=0.4 input-dropout=0.4 weight-dropout=0.1 word-dropout=0.1 weight-decay=0.1 lr=0.005 "
            "cooldown=0.5 average=3 sample=512 batch=16 epochs=20"},
	{500000, "hidden=256 spelling=64 min-count=8 dropout=0.3 input-dropout=0.4 word-dropout=0.2 weight-decay=0.2 "
                 "average=1 batch=64 epochs=18"},
	{5000000,
         "embedding=256 dropout=0.1 input-dropout=0.1 word-dropout=0.03 weight-decay=0.03 lr=0.003 average=0 epochs=4"},
	{0},
};

const Architecture seq2seq_architecture = {
	"seq2seq",
	TASK_PAIR,
	"embedding=128 hidden=192 layers=1 filters=0 kernel=3 pool=1 activation=relu heads=0 span=64 pointer=on tie=on "
	"spelling=0 features=0 case=exact",
	tiers,
	SUMMARISER_PAPER,
	build,
	run,
};
