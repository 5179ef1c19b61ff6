/* subword_tokens.h: text to the pieces of a pretrained model, written as tokens, and back. */
#pragma once
#include "io/reader.h"
#include "token/subword.h"

typedef struct {
	Pieces *pieces; /* owned */
	bool as_ids;    /* a token is a piece's id, not its spelling */
	PieceList ids;  /* working space */
} PieceTokens;

/* These append one field. A token that is no piece exits, naming the reader's line. */
void piece_tokens_cut(PieceTokens *t, Span text, Buffer *out);
void piece_tokens_join(PieceTokens *t, Span tokens, const Reader *in, Buffer *out);
void piece_tokens_free(PieceTokens *t);
