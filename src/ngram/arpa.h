/* arpa.h: back-off models as ARPA text, the format of SRILM and KenLM.
 *
 * <unk>, <s> and </s> are special. A word that spells one, after any number of backslashes, is written with one more
 * backslash in front.
 */
#pragma once
#include "io/output.h"
#include "io/reader.h"
#include "ngram/backoff.h"

/* Reads a model from its first line to its \end\, adding its words to `vocab`. A damaged or cut-off file exits. */
Backoff *arpa_read(Reader *in, Vocab *vocab);
/* No word may hold a space, a tab or a CR. */
void arpa_write(FILE *out, const Backoff *b, const Vocab *vocab);
