/* drafter.h: guessing a text's next tokens, for speculative decoding.
 *
 * A guess is what followed the text's last tokens in its source or earlier in itself (prompt lookup), or else an n-gram
 * model's best token. The drafter counts how often each kind of guess comes true, and offers only those that pay.
 */
#pragma once
#include "layer/batch.h"
#include "token/tokenizer.h"

typedef struct Drafter Drafter;

/* `arpa_path` is NULL, or names n-grams of the pieces of `t`, a pretrained model's tokenizer; any other file exits. */
Drafter *drafter_new(const Tokenizer *t, const char *arpa_path);
void drafter_learn(Drafter *d, const Sequence *s); /* from the last of its ids, of which there are at least two */
/* `ids` starts with a copy of the sequence's. Adds up to `most` guesses after those, and returns their number. */
int drafter_guess(const Drafter *d, const Sequence *s, Id *ids, int most);
void drafter_free(Drafter *d);
