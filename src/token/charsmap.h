/* charsmap.h: SentencePiece's precompiled normaliser, a table that replaces characters, usually by their NFKC form. */
#pragma once
#include "base/unicode.h"

/* {0} replaces nothing. */
typedef struct {
	ARRAY(uint32_t) units; /* a trie of the replaced texts, as a double array in the layout of darts-clone */
	Buffer replacements;   /* each ends in a NUL */
} Charsmap;

bool charsmap_read(Charsmap *m, Span base64); /* as tokenizer.json has it; false if it is damaged */
/* Takes the next grapheme cluster from `rest`, which is not empty. Its normal form may lie in `scratch`. */
Span charsmap_next(const Charsmap *m, Span *rest, Buffer *scratch);
void charsmap_free(Charsmap *m);
