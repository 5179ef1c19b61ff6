/* subword_private.h: what the files behind subword.h share. */
#pragma once
#include "base/table.h"
#include "base/unicode.h"
#include "token/subword.h"

enum { PIECES_MAX = 1 << 24, BYTE_VALUES = 256 };

typedef enum { SUBWORD_BPE, SUBWORD_WORDPIECE } SubwordKind;

typedef struct {
	int left, right;
} PiecePair;

typedef struct {
	PiecePair pair;
	int rank, merged; /* the lowest rank is merged first; 0 marks a free slot */
} Merge;

struct SubwordTokenizer {
	SubwordKind kind;
	Table spellings;                                /* numbered by id */
	PieceList reserved;                             /* the ids that the files call special */
	ARRAY(PiecePair) pairs;                         /* BPE: the merges, by rank */
	bool lower_case, strip_accents, cut_ideographs; /* WordPiece */
	int max_length;                                 /* the model's context, kept for export; 0 if not known */

	/* subword_index derives the rest. */
	SpecialIds marks;
	bool *special;             /* by id */
	int *sizes;                /* BPE: the bytes of text in each piece */
	int byte_ids[BYTE_VALUES]; /* BPE */
	Merge *merges;             /* BPE: a hash table by pair */
	size_t merge_mask;         /* BPE: its size less one */
	size_t longest;            /* WordPiece: the size of the longest spelling */
};

/* Unicode's White_Space, which leaves out the four separators from U+001C that Python counts. */
static inline bool subword_is_space(CodePoint c)
{
	return unicode_is_space(c) && c - 0x1c >= 4;
}

/* Checks a vocabulary that has been read, and makes it ready for use. `source` names it in a message. */
void subword_index(SubwordTokenizer *p, const char *source);

void bpe_index(SubwordTokenizer *p, const char *source);
void bpe_encode(const SubwordTokenizer *p, Span text, PieceList *ids, PieceList *offsets);
void bpe_bytes(const SubwordTokenizer *p, int id, Buffer *bytes); /* appends those of a piece that is not special */
bool bpe_starts_with_space(const SubwordTokenizer *p, int id);
bool bpe_holds(const SubwordTokenizer *p, int id, unsigned char byte);

#define WORDPIECE_PREFIX "##"
enum { WORDPIECE_MAX_WORD = 100 }; /* characters */

void wordpiece_index(SubwordTokenizer *p);
void wordpiece_encode(const SubwordTokenizer *p, Span text, PieceList *ids, PieceList *offsets);
void wordpiece_bytes(const SubwordTokenizer *p, int id, Buffer *bytes);
