/* embedding.h: text to a tensor stream, with vectors for the first field if there is an embedder. */
#pragma once
#include "io/reader.h"
#include "model/embedder.h"

/* `embedder` may be NULL, and so may the template for the first field, which holds no tab, CR or LF. Returns the number
 * of vectors for words or, if they are pooled, for records.
 */
size_t embed_text(Reader *in, const Embedder *embedder, const char *pattern, FILE *out);
