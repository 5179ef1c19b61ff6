/* subword_vocab.h: the pieces of a subword vocabulary, and the tables that BPE and WordPiece derive from them. */
#pragma once
#include "base/table.h"
#include "base/unicode.h"

enum { PIECES_MAX = 1 << 24, BYTE_VALUES = 256 };

typedef enum { SUBWORD_BPE, SUBWORD_WORDPIECE } SubwordKind;

typedef struct {
	int left, right;
} PiecePair;

typedef struct {
	PiecePair pair;
	int rank, merged; /* the lowest rank is merged first; 0 marks a free slot */
} Merge;

typedef ARRAY(int) PieceList; /* the checkpoint's own ids */

/* Unless a folder names others, GPT-2 has <|endoftext|> twice, -1 and -1, and BERT [CLS], [SEP], [MASK] and [UNK]. */
typedef struct {
	int bos, eos, mask, unk;
} SpecialIds;

typedef struct {
	SubwordKind kind;
	Table spellings;                                /* numbered by id */
	PieceList reserved;                             /* the ids that the files call special */
	ARRAY(PiecePair) pairs;                         /* BPE: the merges, by rank */
	bool lower_case, strip_accents, cut_ideographs; /* WordPiece */
	int max_length;                                 /* the model's context, kept for export; 0 if not known */
	SpecialIds special_ids;                         /* subword_index gives any that is -1 its usual piece */
	PieceList more_eos;                             /* other ids that end a text */

	/* subword_index derives the rest. */
	bool has_own_specials;     /* one of special_ids is not the usual piece */
	bool *special;             /* by id: [CLS], [PAD], [unused7] and the like, which are never text */
	int *sizes;                /* BPE: the bytes of text in each piece */
	int byte_ids[BYTE_VALUES]; /* BPE */
	Merge *merges;             /* BPE: a hash table by pair */
	size_t merge_mask;         /* BPE: its size less one */
	size_t longest;            /* WordPiece: the size of the longest spelling */
} SubwordVocab;

/* Unicode's White_Space, which leaves out the four separators from U+001C that Python counts. */
static inline bool subword_is_space(CodePoint c)
{
	return unicode_is_space(c) && c - 0x1c >= 4;
}

static inline bool piece_list_has(const PieceList *list, int id)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->at[i] == id)
			return true;
	return false;
}

static inline int subword_count(const SubwordVocab *p)
{
	return (int)table_size(&p->spellings);
}

static inline Span subword_spelling(const SubwordVocab *p, int id) /* as in the vocabulary file */
{
	return table_key(&p->spellings, (uint32_t)id);
}

static inline int subword_find(const SubwordVocab *p, Span spelling) /* its id, or -1 */
{
	return (int)table_find(&p->spellings, spelling);
}
