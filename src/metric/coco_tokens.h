/* coco_tokens.h: the words that COCO's caption evaluation scores.
 *
 * They are the tokens of Stanford's PTBTokenizer 3.4.1, in lower case, without quote marks and most punctuation. That
 * tokenizer differs from NLTK's in text/treebank.h on abbreviations, currencies, brackets and much else.
 */
#pragma once
#include "base/buffer.h"

typedef struct CocoTokenizer CocoTokenizer;

CocoTokenizer *coco_tokenizer_new(void);
void coco_tokenize(CocoTokenizer *c, Span text, Buffer *out); /* appends the words, each followed by a space */
void coco_tokenizer_free(CocoTokenizer *c);                   /* NULL is allowed */
