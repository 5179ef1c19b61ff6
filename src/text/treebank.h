/* treebank.h: the Penn Treebank's word tokens, as NLTK 3.10's word_tokenize finds them in one sentence. */
#pragma once
#include "base/buffer.h"

/* Appends the tokens, each followed by a space. */
void treebank_tokenize(Buffer *out, Span sentence);
