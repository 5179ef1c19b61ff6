/* embedding.h: text to a tensor stream, with vectors for the first field if there is an embedder. */
#pragma once
#include "io/reader.h"
#include "model/embedder.h"

/* `embedder` may be NULL. Returns the number of vectors for words or, if they are pooled, for records. */
size_t embed_text(Reader *in, const Embedder *embedder, FILE *out);
