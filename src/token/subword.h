/* subword.h: the subword vocabularies of pretrained models: GPT-2's byte-level BPE and BERT's WordPiece.
 *
 * The ids are those of Hugging Face's `tokenizers`, except that text which spells a special piece, such as "[MASK]",
 * stays text. Text must be valid UTF-8, as a Reader gives it. A vocabulary does not change once it is open.
 */
#pragma once
#include "base/buffer.h"
#include "io/frame.h"

typedef struct SubwordTokenizer SubwordTokenizer;
typedef ARRAY(int) PieceList; /* the checkpoint's own ids */

/* GPT-2: <|endoftext|> twice, -1, -1. BERT: [CLS], [SEP], [MASK], [UNK]. */
typedef struct {
	int start, end, mask, unknown;
} SpecialIds;

/* Reads tokenizer.json, else vocab.json and merges.txt, else vocab.txt. What is not supported exits, by name. */
SubwordTokenizer *subword_open(const char *folder);
void subword_store(const SubwordTokenizer *p, FrameWriter *w); /* under names that start with "pieces."; borrows `p` */
SubwordTokenizer *subword_load(const Frame *f);
void subword_export(const SubwordTokenizer *p,
                    const char *folder); /* files for transformers' AutoTokenizer; the folder must exist */
void subword_free(SubwordTokenizer *p);  /* which may be NULL */

int subword_count(const SubwordTokenizer *p);
SpecialIds subword_special_ids(const SubwordTokenizer *p);
Span subword_spelling(const SubwordTokenizer *p, int id);   /* as in the vocabulary file */
int subword_find(const SubwordTokenizer *p, Span spelling); /* its id, or -1 */
bool subword_special(const SubwordTokenizer *p, int id);    /* a mark, [PAD], [unused7]...: never text */
bool subword_starts_word(const SubwordTokenizer *p,
                         int id);                          /* begins with white space (BPE), or has no ## (WordPiece) */
bool subword_ends_line(const SubwordTokenizer *p, int id); /* holds a line feed */

/* Appends the ids, with no marks. If `offsets` is not NULL it gets each piece's first byte in `text`; for WordPiece,
 * that of its word, where each punctuation mark and ideograph is a word. Takes linear time, and is thread-safe.
 */
void subword_encode(const SubwordTokenizer *p, Span text, PieceList *ids, PieceList *offsets);

/* Appends the text of the ids as it would follow earlier text, so a piece that starts a word brings its space. It is
 * valid UTF-8 on one line: a broken character becomes U+FFFD, and a tab, CR, LF or NUL a space. Special pieces are left
 * out, but for [UNK], which stands for a word.
 */
void subword_decode(const SubwordTokenizer *p, const int *ids, int count, Buffer *text);
