/* spelling.h: what makes the held-out loss of a word model the length of a code for the text itself.
 *
 * Predicting the unknown word, or a word in lower case, does not yet say what was written. The rest is paid for by
 * fixed codes, so that runs with any vocabulary or --case can be compared.
 */
#pragma once
#include "data/corpus.h"

/* Sets c->unlearnt for the words, from id `first_new` on, that the training records alone would not have brought into
 * the vocabulary. Held-out records are read as if those were unknown, since their like in fresh text would be.
 * `is_full` says that --vocab-size cut the vocabulary short.
 */
void spelling_mark_unlearnt(Corpus *c, const Tokenizer *t, int min_count, bool is_full, Id first_new);
/* The nats for spelling the held-out targets' unknown words, and for the capitals that a truecaser gets wrong. */
double spelling_nats(Corpus *c, const Processor *p);
