/* decompress.h: streaming decoders for gzip, bzip2, xz and Zstandard, each known by its first bytes.
 *
 * A file may hold any number of members, with zero bytes after each, as tapes and archives pad them.
 */
#pragma once
#include "base/span.h"

typedef struct Decompressor Decompressor;

/* Whether a file that starts with these bytes may yet prove to be compressed, once more have come. */
bool decompressor_undecided(Span start);
Decompressor *decompressor_new(Span start, const char *file); /* NULL if it is not compressed; `file` is borrowed */
/* Takes bytes from `*input` and returns how many it wrote: 0 only if it needs more input. Damaged data exits. */
size_t decompressor_run(Decompressor *d, Span *input, void *into, size_t size);
void decompressor_check_end(const Decompressor *d); /* exits if the input ended inside a member */
void decompressor_free(Decompressor *d);
