/* bpe.h: byte-level byte-pair encoding, as in GPT-2. */
#pragma once
#include "token/subword_vocab.h"

void bpe_index(SubwordVocab *p, const char *source);
void bpe_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);
void bpe_bytes(const SubwordVocab *p, int id, Buffer *bytes); /* appends those of a piece that is not special */
Span bpe_unspellable(const SubwordVocab *p, Span text);       /* the first character with a byte that has no piece */
bool bpe_starts_with_space(const SubwordVocab *p, int id);
bool bpe_holds(const SubwordVocab *p, int id, unsigned char byte);
