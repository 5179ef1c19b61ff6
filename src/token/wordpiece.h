/* wordpiece.h: WordPiece, as in BERT. */
#pragma once
#include "token/subword_vocab.h"

#define WORDPIECE_PREFIX "##"
enum { WORDPIECE_MAX_WORD = 100 }; /* characters */

void wordpiece_index(SubwordVocab *p);
void wordpiece_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);
void wordpiece_bytes(const SubwordVocab *p, int id, Buffer *bytes);
