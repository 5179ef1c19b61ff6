/* embedder.h: what gives words their vectors: a bidirectional language model, BERT, GPT-2, or a table from a text file.
 *
 * A vector is laid out as [direction][layer][unit], forwards first. A biLM's layer 0 is the word on its own. BERT and
 * GPT-2 give one layer.
 */
#pragma once
#include "data/stream.h"
#include "layer/batch.h"

typedef enum { POOL_NONE, POOL_MEAN, POOL_WEIGHTED } Pooling;

/* How a stream or a model names an embedder. {0} is none. */
typedef struct {
	char *path;        /* absolute; owned */
	uint64_t checksum; /* of its words and weights */
	int directions, layers, units;
	int depth;   /* for BERT and GPT-2, 1 more than the layer that they give; else 0 */
	int pooling; /* a Pooling: if set, each record has one vector */
} EmbedderName;

static inline int embedder_width(const EmbedderName *name)
{
	return name->directions * name->layers * name->units;
}

static inline VectorShape embedder_shape(const EmbedderName *name)
{
	return (VectorShape){embedder_width(name), name->pooling != POOL_NONE};
}

void embedder_name_store(const EmbedderName *name, FrameWriter *w);
EmbedderName embedder_name_load(const Frame *f);
EmbedderName embedder_name_copy(const EmbedderName *name);
bool embedder_name_equal(const EmbedderName *a, const EmbedderName *b); /* wherever the file lies */

typedef struct Embedder Embedder;

/* Of a model, as for model_load. `layer` is as in ModelUse. */
Embedder *embedder_of_model(const char *path, Pooling pooling, int layer, Precision precision);
Embedder *embedder_of_table(const char *path, Pooling pooling); /* GloVe, word2vec or fastText text */
/* The one that a model names: at its path, or else under its name beside the model. Exits if neither is that file. */
Embedder *embedder_find(const EmbedderName *name, const char *model_path, Precision precision);
const EmbedderName *embedder_name(const Embedder *e);
Precision embedder_precision(const Embedder *e); /* that of any tape on which it reads */
void embedder_free(Embedder *e);                 /* NULL is allowed */

/* A vector for each row of a pass that holds whole texts and no state, or if pooling is set for each item. Markers get
 * zeros. `vocab` is as for batch_word.
 */
Mat embedder_read(const Embedder *e, const Batch *p, const Vocab *vocab);
/* The forward half alone, which sees no later word, for a pass of a next-word model; it may carry state. */
Mat embedder_read_forwards(const Embedder *e, Batch *p, const Vocab *vocab);
