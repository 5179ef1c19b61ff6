/* embedder.h: what gives words their vectors: a model's hidden states, or a table from a text file. */
#pragma once
#include "model/embedder_name.h"

typedef struct Embedder Embedder;

/* `layer` is as in LoadOptions. `precision` is a Precision, or -1 for a folder's default and 32 bits for a file.
 * POOL_SENTENCE falls back on POOL_MEAN if it is no sentence encoder. */
Embedder *embedder_of_model(const char *path, Pooling pooling, int layer, int precision);
Embedder *embedder_of_table(const char *path, Pooling pooling); /* GloVe, word2vec or fastText text */
/* The one that a model names: at its path, or else under its name beside the model. Exits if neither is that file. */
Embedder *embedder_find(const EmbedderName *name, const char *model_path, Precision precision);
const EmbedderName *embedder_name(const Embedder *e);
Precision embedder_precision(const Embedder *e); /* that of any tape on which it reads */
bool embedder_is_model(const Embedder *e);
size_t *embedder_truncated(const Embedder *e); /* its count of the texts that it has cut short, if it is a model */
void embedder_free(Embedder *e); /* NULL is allowed; says how many texts a sentence encoder has cut short, if any */

/* A vector for each row of a batch of whole texts with no cache, or if pooling is set for each text. bos and eos get
 * zeros. `vocab` is as for batch_word.
 */
Mat embedder_read(const Embedder *e, const Batch *b, const Vocab *vocab);
/* Sets the vectors that the network needs for this batch. A language model gets the forward half of each, which sees no
 * later word, and the embedder then keeps its state in the sequences' caches too.
 */
void embedder_serve(const Embedder *e, Batch *b, const Network *n);
