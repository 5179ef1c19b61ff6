/* unigram.h: SentencePiece's unigram language model, as in T5. */
#pragma once
#include "token/subword_vocab.h"

#define UNIGRAM_SPACE "▁" /* the Metaspace, with which each word starts */

void unigram_index(SubwordVocab *p, const char *source);
void unigram_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);
void unigram_bytes(const SubwordVocab *p, int id, Buffer *bytes);
