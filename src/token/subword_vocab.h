/* subword_vocab.h: the pieces of a subword vocabulary, and the tables that each algorithm derives from them. */
#pragma once
#include "base/table.h"
#include "token/charsmap.h"

enum { PIECES_MAX = 1 << 24, BYTE_VALUES = 256 };

typedef enum { SUBWORD_BPE, SUBWORD_WORDPIECE, SUBWORD_UNIGRAM } SubwordKind;

typedef struct {
	int left, right;
} PiecePair;

typedef struct {
	PiecePair pair;
	int rank, merged; /* the lowest rank is merged first; 0 marks a free slot */
} Merge;

typedef struct {
	uint32_t parent;
	int id;    /* of the piece that ends here, or -1 */
	char byte; /* 0 marks a free slot */
} TrieNode;

typedef ARRAY(int) PieceList; /* the checkpoint's own ids */

/* Unless a folder names others, GPT-2 has <|endoftext|> twice, -1 and -1; RoBERTa and BART <s>, </s>, <mask> and -1;
 * BERT [CLS], [SEP], [MASK] and [UNK]; and T5 <pad>, with which its decoder starts, </s>, -1 and <unk>.
 */
typedef struct {
	int bos, eos, mask, unk;
} SpecialIds;

typedef struct {
	SubwordKind kind;
	Table spellings;         /* numbered by id */
	PieceList reserved;      /* the ids that the files call special */
	ARRAY(PiecePair) pairs;  /* BPE: the merges, by rank */
	bool prefix_space;       /* BPE: a text that starts with no space gets one */
	bool splits_digits;      /* BPE: each digit is a text of its own */
	ARRAY(double) scores;    /* Unigram: log-probabilities, by id */
	Buffer encoded_charsmap; /* Unigram: in base 64; empty if there is no normaliser */
	bool cleans_spaces;      /* Unigram: decoding drops the space in "a ."; a fine-tuned model does not keep this */
	bool adds_bos, adds_eos; /* transformers puts these around a text */
	bool lower_case, strip_accents, cut_ideographs; /* WordPiece */
	int max_length;                                 /* the model's context, kept for export; 0 if not known */
	SpecialIds special_ids;                         /* subword_index gives any that is -1 its usual piece */
	PieceList more_eos;                             /* other ids that end a text */

	/* subword_index derives the rest. */
	bool has_own_specials;     /* one of special_ids is not the usual piece */
	bool *special;             /* by id: [CLS], [PAD], [unused7] and the like, which are never text */
	int *sizes;                /* BPE: the bytes of text in each piece */
	int byte_ids[BYTE_VALUES]; /* BPE */
	bool lacks_bytes;          /* BPE: some byte that text may hold has no piece */
	Merge *merges;             /* BPE: a hash table by pair */
	size_t merge_mask;         /* BPE: its size less one */
	size_t longest;            /* WordPiece: the size of the longest spelling */
	Charsmap charsmap;         /* Unigram */
	TrieNode *trie;            /* Unigram: the pieces that text can give */
	size_t trie_mask;          /* Unigram: its size less one */
	double unk_score;          /* Unigram: of an unknown character */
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
