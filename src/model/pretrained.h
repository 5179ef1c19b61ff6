/* pretrained.h: what BERT and GPT-2 have beside their weights: the shape that config.json gives, and their pieces.
 *
 * A piece's id is ID_FIRST_WORD plus its row in the embedding, but for the marks, which are our three markers.
 */
#pragma once
#include <jansson.h>

#include "kernel/pointwise.h"
#include "token/subword.h"
#include "token/vocab.h"

typedef struct Family Family;

typedef struct {
	const Family *family;
	json_t *config;
	SubwordTokenizer *pieces;
	int layers, width, heads, inner, positions, rows, types;
	Activation activation;
	float epsilon;
	bool tied;        /* the embedding is the output layer */
	bool pairs;       /* it has learnt to follow a source and a line feed with a target */
	IdList silent;    /* ids that are never text */
	IdList line_ends; /* ids that hold a line feed */
} Pretrained;

/* Takes over both. What is not supported exits, by name; `origin` says where it came from. */
Pretrained *pretrained_new(json_t *config, SubwordTokenizer *pieces, const char *origin);
const Family *pretrained_family(const json_t *config, const char *origin); /* exits unless it is one of the two */
void pretrained_set_pairs(Pretrained *p, bool pairs);
void pretrained_free(Pretrained *p); /* NULL is allowed */

int pretrained_row(const Pretrained *p, Id id);
Id pretrained_id(const Pretrained *p, int row);
Span pretrained_spelling(const Pretrained *p, Id id);
/* Appends the ids of a text, in which a sentence mark is a space. If `words` is not NULL it gets, for each, the number
 * of the word that it belongs to, from 0.
 */
void pretrained_cut(const Pretrained *p, Span text, IdList *ids, PieceList *words);
void pretrained_join(const Pretrained *p, const Id *ids, size_t count, Buffer *text); /* as subword_decode */
