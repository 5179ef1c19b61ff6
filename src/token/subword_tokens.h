/* subword_tokens.h: text to the pieces of a pretrained model, written as tokens, and back. */
#pragma once
#include "io/reader.h"
#include "token/subword.h"

typedef struct {
	SubwordVocab *pieces; /* owned */
	bool as_ids;          /* a token is a piece's id, not its spelling */
	PieceList ids;        /* working space */
} SubwordTokens;

/* These append one field. A token that is no piece exits, naming the reader's line. */
void subword_tokens_encode(SubwordTokens *t, Span text, Buffer *out);
void subword_tokens_decode(SubwordTokens *t, Span tokens, const Reader *in, Buffer *out);
void subword_tokens_free(SubwordTokens *t);
