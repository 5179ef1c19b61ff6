#include "layer/input.h"

#include "layer/layers.h"
#include "token/features.h"

#define INPUT_DEVIATION 0.2f /* of an embedding's values at the start */

enum { BYTE_WIDTH = 16, BYTE_KERNEL = 5, WORD_EDGE = 256, LONGEST_SPELLING = 24 };

/* A next-word model takes only the forward half of a vector: the other has read the word that it must predict. */
static int vector_directions(const Model *m)
{
	return model_reads_source(m) ? m->vectors.directions : 1;
}

void input_build(Model *m)
{
	const Settings *s = &m->settings;
	Input *in = &m->input;

	in->embedding = weights_add(&m->weights, (int)vocab_size(&m->vocab), s->embedding,
	                            1 / sqrtf((float)s->embedding), "embedding");
	if (s->spelling) {
		in->bytes = weights_add(&m->weights, WORD_EDGE + 1, BYTE_WIDTH, 1, "spelling.bytes");
		in->filters = linear_new(m, "spelling.filters", BYTE_KERNEL * BYTE_WIDTH, s->spelling);
		in->spelt = linear_new(m, "spelling.word", s->spelling, s->embedding);
	}
	if (s->features)
		in->features = weights_add(&m->weights, s->features, s->embedding, 0.1f, "features");
	if (m->vectors.path) {
		in->layer_scores = weights_add(&m->weights, 1, m->vectors.layers, 0, "vectors.layers");
		in->from_vectors = linear_new(m, "vectors", vector_directions(m) * m->vectors.units, s->embedding);
	}
}

static Tensor *embedded(Batch *p, const Model *m)
{
	Tape *t = p->tape;
	int *index = TAPE_NEW(t, int, p->rows);

	for (int i = 0; i < p->rows; i++) {
		const bool dropped = t->recording && p->ids[i] >= ID_FIRST_WORD &&
		                     random_uniform(&t->random) < m->settings.word_dropout;

		index[i] = dropped || p->ids[i] >= vocab_size(&m->vocab) ? ID_UNK : (int)p->ids[i];
	}
	/* The table starts with rows of length 1, to serve as an output layer too. */
	return add(t, NULL, sqrtf((float)m->settings.embedding) * INPUT_DEVIATION,
	           gather(t, m->input.embedding, index, p->rows, 1));
}

/* Byte i of a word between its edges. A long word keeps its start and its end. */
static int byte_at(Span word, int i)
{
	const int length = (int)MIN(word.size, LONGEST_SPELLING);

	if (i < 0 || i >= length)
		return i == -1 || i == length ? WORD_EDGE : NO_ROW;
	return (unsigned char)word.data[i < length / 2 ? (size_t)i : word.size - (size_t)(length - i)];
}

/* Each distinct word of the pass is encoded once. */
static Tensor *spelt(const Batch *p, const Model *m)
{
	Tape *t = p->tape;
	Table words = {0};
	int *word_of_row = TAPE_NEW(t, int, p->rows), positions = 0;

	for (int row = 0; row < p->rows; row++)
		word_of_row[row] = (int)table_add(&words, bare_word(batch_word(p, &m->vocab, row)));
	const int count = (int)table_size(&words), most_bytes = count * LONGEST_SPELLING * BYTE_KERNEL;
	Interval *ranges = TAPE_NEW(t, Interval, count);
	int *bytes = TAPE_NEW(t, int, most_bytes);

	for (int w = 0; w < count; w++) {
		const Span word = table_key(&words, (uint32_t)w);

		ranges[w] = (Interval){positions, positions + (int)MAX(1, MIN(word.size, LONGEST_SPELLING))};
		for (; positions < ranges[w].to; positions++)
			for (int k = 0; k < BYTE_KERNEL; k++)
				bytes[positions * BYTE_KERNEL + k] =
					byte_at(word, positions - ranges[w].from + k - BYTE_KERNEL / 2);
	}
	table_free(&words);
	Tensor *found = linear(t, gather(t, m->input.bytes, bytes, positions, BYTE_KERNEL), m->input.filters);

	return gather(t, linear(t, activate(t, pool(t, found, ranges, count), RELU), m->input.spelt), word_of_row,
	              p->rows, 1);
}

/* A feature's text and its place on the token are hashed to a row of the table, so features need no vocabulary. */
static Tensor *add_features(const Batch *p, const Model *m, Tensor *x)
{
	enum { MOST_FEATURES = 8 };
	Span *rest = TAPE_NEW(p->tape, Span, p->rows), feature;

	for (int row = 0; row < p->rows; row++) {
		const Span token = batch_word(p, &m->vocab, row);
		const size_t bare = bare_word(token).size;

		rest[row] = bare < token.size ? span_skip(token, bare + 1) : (Span){0};
	}
	for (uint64_t place = 0; place < MOST_FEATURES; place++) {
		int *index = TAPE_NEW(p->tape, int, p->rows);
		bool any = false;

		for (int row = 0; row < p->rows; row++) {
			const bool there = span_field(&rest[row], FEATURE_MARK, &feature);

			index[row] =
				there ? (int)(hash_pair(place, hash_span(feature)) % (uint64_t)m->settings.features)
				      : NO_ROW;
			any |= there;
		}
		if (!any)
			break;
		x = add(p->tape, x, 1, gather(p->tape, m->input.features, index, p->rows, 1));
	}
	return x;
}

static Mat given_vectors(const Batch *p, const Model *m)
{
	const int width = embedder_width(&m->vectors);
	const Mat vectors = tape_mat(p->tape, p->rows, width / m->vectors.directions * vector_directions(m));

	for (int i = 0; i < p->count; i++) {
		const Sequence *item = &p->items[i];
		const ptrdiff_t stride = m->vectors.pooling ? 0 : width;
		const Mat given = {(float *)item->vectors + item->from * stride, item->to - item->from, vectors.cols,
		                   stride};

		mat_copy(mat_rows(vectors, p->sequences[i].from, given.rows), given);
	}
	return vectors;
}

static Mat vectors_of(Batch *p, const Model *m)
{
	if (!m->embedder)
		return given_vectors(p, m);
	if (!model_reads_source(m))
		return embedder_read_forwards(m->embedder, p, &m->vocab);
	const Mat vectors = embedder_read(m->embedder, p, &m->vocab);

	return m->vectors.pooling ? gather(p->tape, tape_constant(p->tape, vectors), p->sequence, p->rows, 1)->value
	                          : vectors;
}

/* ELMo's mix: softmax weights over the layers, the same in each direction. */
static Tensor *mixed_layers(Batch *p, const Model *m)
{
	Tape *t = p->tape;
	const int layers = m->vectors.layers, halves = p->rows * vector_directions(m);
	const Mat vectors = vectors_of(p, m);
	Interval *ranges = TAPE_NEW(t, Interval, halves);
	int *first = memset(TAPE_NEW(t, int, halves), 0, sizeof(int) * (size_t)halves);

	for (int i = 0; i < halves; i++)
		ranges[i] = (Interval){i * layers, (i + 1) * layers};
	const Context each = {tape_constant(t, mat_of(vectors.data, halves * layers, m->vectors.units)), ranges, halves,
	                      NULL};
	Tensor *mixed = attention_apply(t, gather(t, softmax(t, m->input.layer_scores, 1), first, halves, 1), each, 1);

	return reshape(t, mixed, p->rows, vector_directions(m) * m->vectors.units);
}

static Tensor *under_dropout(const Batch *p, const Model *m, Tensor *x)
{
	return dropout(p->tape, x, m->settings.input_dropout, p->sequence);
}

Tensor *input_read(Batch *p, const Model *m)
{
	Tape *t = p->tape;
	Tensor *x = embedded(p, m);

	if (m->settings.spelling)
		x = add(t, x, 1, spelt(p, m));
	if (m->settings.features)
		x = add_features(p, m, x);
	if (m->vectors.path)
		x = add(t, x, 1, linear(t, under_dropout(p, m, mixed_layers(p, m)), m->input.from_vectors));
	return under_dropout(p, m, x);
}

Tensor *input_embedding(Batch *p, const Model *m)
{
	return under_dropout(p, m, embedded(p, m));
}
