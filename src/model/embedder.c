#include "model/embedder.h"

#include <libgen.h>
#include <unistd.h>

#include "arch/bilm.h"
#include "base/unicode.h"
#include "io/atomic_file.h"
#include "model/huggingface.h"
#include "model/model_file.h"
#include "model/subword_vectors.h"
#include "model/word_vectors.h"
#include "token/features.h"

#define SMOOTHING 1e-3 /* a in the weights a / (a + p) of Arora, Liang and Ma (2017) */

struct Embedder {
	EmbedderName name;
	Model *model; /* or NULL for a table */
	WordVectors table;
	bool lower; /* it has no capitals, so words are lower-cased for it */
};

static const Vocab *vocab_of(const Embedder *e)
{
	return e->model ? &e->model->vocab : &e->table.vocab;
}

static Mat table_of(const Embedder *e)
{
	return mat_of(e->table.values.at, (int)vocab_size(&e->table.vocab), e->table.width);
}

/* Of a large model only the biases, the gains and the embedding's first row: training changes those too. */
static uint64_t hash_model(const Model *m)
{
	uint64_t hash = 0;

	if (!m->pretrained)
		return weights_hash(m->weights.values);
	for (size_t i = 0; i < m->weights.list.count; i++) {
		const Tensor *weight = &m->weights.list.at[i]->tensor;

		if (weight->value.rows == 1 || weight == m->input.embedding)
			hash = hash_pair(hash, weights_hash(mat_of(weight->value.data, 1, weight->value.cols)));
	}
	return hash;
}

static Embedder *named(Embedder *e, const char *path, Pooling pooling, uint64_t hash)
{
	e->name.path = realpath(path, NULL);
	if (!e->name.path) /* a pipe */
		e->name.path = string_printf("%s", path);
	e->name.checksum = hash_pair(hash_span(buffer_span(&vocab_of(e)->words.keys)), hash);
	e->name.pooling = (int)pooling;
	e->lower = !e->name.depth && !vocab_has_capitals(vocab_of(e));
	return e;
}

Embedder *embedder_of_model(const char *path, Pooling pooling, int layer, Precision precision)
{
	Embedder *e = NEW(Embedder, 1);
	const Model *m = e->model =
		model_load(path, (LoadOptions){.fixed = true, .precision = precision, .vectors = true, .layer = layer});

	if (!m->pretrained && model_task(m) != TASK_VECTORS)
		fail("%s: a %s model gives no vectors: train -m bilm makes one that does", path, m->architecture->name);
	if (m->pretrained && pooling == POOL_WEIGHTED)
		fail_usage("--pool weighted needs word frequencies, which %s does not have", m->architecture->name);
	if (!m->pretrained && layer != LAYER_LAST)
		fail_usage("--layer applies to BERT and GPT-2: a bilm gives all its layers");
	e->name = m->pretrained
	                  ? (EmbedderName){.directions = 1, .layers = 1, .units = m->width, .depth = 1 + model_depth(m)}
	                  : (EmbedderName){
				    .directions = 2, .layers = 1 + m->settings.layers, .units = m->settings.hidden};
	return named(e, path, pooling, hash_model(m));
}

Embedder *embedder_of_table(const char *path, Pooling pooling)
{
	Embedder *e = NEW(Embedder, 1);
	Reader *in = reader_open_file(path);

	e->table = word_vectors_read(in);
	e->name = (EmbedderName){.directions = 1, .layers = 1, .units = e->table.width};
	reader_close(in);
	return named(e, path, pooling, weights_hash(table_of(e)));
}

static Embedder *reopened(const EmbedderName *name, const char *path, Precision precision)
{
	if (access(path, R_OK) != 0 || !(atomic_file_is_regular(path) || huggingface_is_at(path)))
		return NULL;
	if (!name->depth && name->directions == 1)
		return embedder_of_table(path, (Pooling)name->pooling);
	return embedder_of_model(path, (Pooling)name->pooling, name->depth ? name->depth - 1 : LAYER_LAST, precision);
}

Embedder *embedder_find(const EmbedderName *name, const char *model_path, Precision precision)
{
	char *folder = string_printf("%s", model_path), *file = string_printf("%s", name->path);
	char *beside = string_printf("%s/%s", dirname(folder), basename(file));
	const char *const places[] = {name->path, beside};
	Embedder *e = NULL;

	for (size_t i = 0; i < COUNT_OF(places) && !e; i++) {
		e = reopened(name, places[i], precision);
		if (e && !embedder_name_equal(&e->name, name)) {
			embedder_free(e);
			e = NULL;
		}
	}
	if (!e)
		fail("%s needs the vectors that it was trained on: %s is missing or has changed (a copy may lie beside "
		     "the model)",
		     model_path, name->path);
	free(folder);
	free(file);
	free(beside);
	return e;
}

const EmbedderName *embedder_name(const Embedder *e)
{
	return &e->name;
}

Precision embedder_precision(const Embedder *e)
{
	return e->model ? e->model->use.precision : PRECISION_32;
}

void embedder_free(Embedder *e)
{
	if (!e)
		return;
	model_free(e->model);
	word_vectors_free(&e->table);
	free(e->name.path);
	free(e);
}

/* The pass with the embedder's own ids, in which every marker is ID_BOS, and with a spelling for each row. */
static Batch translated(const Embedder *e, const Batch *p, const Vocab *vocab)
{
	Id *ids = TAPE_NEW(p->tape, Id, p->rows);
	Span *words = TAPE_NEW(p->tape, Span, p->rows);
	Sequence *items = TAPE_NEW(p->tape, Sequence, p->count);
	Batch own = *p;
	Buffer lower = {0};

	for (int row = 0; row < p->rows; row++) {
		words[row] = bare_word(batch_word(p, vocab, row));
		if (e->lower) {
			lower.count = 0;
			unicode_lower(&lower, words[row]);
			words[row] = (Span){
				memcpy(TAPE_NEW(p->tape, char, lower.count), buffer_span(&lower).data, lower.count),
				lower.count};
		}
		ids[row] = words[row].size ? vocab_find(vocab_of(e), words[row]) : ID_BOS;
	}
	for (int i = 0; i < p->count; i++) {
		const int first = p->sequences[i].from, length = p->sequences[i].to - first;

		items[i] = (Sequence){.ids = ids + first,
		                      .to = length,
		                      .state = p->items[i].state,
		                      .words = words + first,
		                      .word_count = length};
	}
	free(lower.at);
	own.items = items;
	own.ids = ids;
	return own;
}

static void look_up(const Embedder *e, const Batch *own, Mat vectors)
{
	mat_gather(vectors, table_of(e), (const int *)own->ids);
}

/* Runs one direction over each item's words, after a start marker, and puts the states in their words' rows. */
static void read_direction(const Embedder *e, const Batch *own, bool reversed, Mat vectors)
{
	Tape *t = own->tape;
	Id *ids = TAPE_NEW(t, Id, own->rows + own->count);
	Span *words = TAPE_NEW(t, Span, own->rows + own->count);
	Sequence *items = TAPE_NEW(t, Sequence, own->count);
	int *place = TAPE_NEW(t, int, own->rows), next = 0;

	for (int i = 0; i < own->count; i++) {
		const Interval rows = own->sequences[i];
		const int first = next;

		ids[next++] = ID_BOS;
		for (int j = rows.from; j < rows.to; j++) {
			const int row = reversed ? rows.from + rows.to - 1 - j : j;

			place[row] = own->ids[row] == ID_BOS ? NO_ROW : next;
			if (place[row] != NO_ROW) {
				ids[next] = own->ids[row];
				words[next++] = own->items[i].words[row - rows.from];
			}
		}
		items[i] = (Sequence){.ids = ids + first,
		                      .to = next - first,
		                      .words = words + first,
		                      .word_count = next - first,
		                      .reversed = reversed};
	}
	Batch pass = batch_begin(t, items, own->count);

	mat_gather(vectors, bilm_layers(&pass, e->model)->value, place);
}

/* Both kinds of embedder list their words commonest first, so Zipf's law gives a frequency from an id. */
static float pooling_weight(const Embedder *e, Id id)
{
	if (id == ID_BOS || (id == ID_UNK && !e->model))
		return 0;
	if (e->name.pooling == POOL_MEAN || id == ID_UNK)
		return 1;
	return (float)(SMOOTHING / (SMOOTHING + 1 / ((id - ID_FIRST_WORD + 1) * log(vocab_size(vocab_of(e))))));
}

static Mat pooled(const Embedder *e, const Batch *own, Mat vectors)
{
	const Mat means = tape_zeros(own->tape, own->count, vectors.cols);

	for (int i = 0; i < own->count; i++) {
		float total = 0;

		for (int row = own->sequences[i].from; row < own->sequences[i].to; row++)
			total += pooling_weight(e, own->ids[row]);
		for (int row = own->sequences[i].from; total > 0 && row < own->sequences[i].to; row++)
			mat_add(mat_rows(means, i, 1), pooling_weight(e, own->ids[row]) / total,
			        mat_rows(vectors, row, 1));
	}
	return means;
}

Mat embedder_read(const Embedder *e, const Batch *p, const Vocab *vocab)
{
	const Batch own = translated(e, p, vocab);
	const Mat vectors = tape_mat(p->tape, p->rows, embedder_width(&e->name));
	const ArenaMark mark = p->tape->arena.top;

	if (!e->model)
		look_up(e, &own, vectors);
	if (e->name.depth)
		subword_vectors(e->model, &own, vectors);
	for (int direction = 0; e->name.directions == 2 && direction < 2; direction++) {
		read_direction(e, &own, direction, mat_cols(vectors, direction * vectors.cols / 2, vectors.cols / 2));
		arena_release(&p->tape->arena, mark);
	}
	arena_release(&p->tape->arena, mark);
	return e->name.pooling ? pooled(e, &own, vectors) : vectors;
}

Mat embedder_read_forwards(const Embedder *e, Batch *p, const Vocab *vocab)
{
	Batch own = translated(e, p, vocab);
	const Mat vectors = e->model ? bilm_layers(&own, e->model)->value : tape_mat(p->tape, p->rows, e->table.width);

	if (!e->model)
		look_up(e, &own, vectors);
	for (int row = 0; row < p->rows; row++)
		if (own.ids[row] == ID_BOS)
			mat_fill(mat_rows(vectors, row, 1), 0);
	p->memos = own.memos;
	return vectors;
}
