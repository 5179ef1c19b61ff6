/* subword_tokenizer.h: subwords behind the Tokenizer interface. They read a sentence mark as a space. */
#pragma once
#include "token/subword.h"
#include "token/tokenizer.h"

/* Takes over the pieces. Ids from their count up to `size`, the rows of the model's embedding, are banned. A mask
 * token that has no row is none.
 */
Tokenizer *subword_tokenizer_new(SubwordVocab *pieces, int size);
const SubwordVocab *subword_tokenizer_vocab(const Tokenizer *t);
