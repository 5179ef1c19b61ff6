/* subword.h: the subword vocabularies of pretrained models: GPT-2's byte-level BPE and BERT's WordPiece.
 *
 * The ids are those of Hugging Face's `tokenizers`, except that text which spells a special piece, such as "[MASK]",
 * stays text. Text must be valid UTF-8, as a Reader gives it. A vocabulary does not change once it is open.
 */
#pragma once
#include "base/buffer.h"
#include "io/frame.h"

typedef struct Pieces Pieces;
typedef ARRAY(int) PieceList; /* the checkpoint's own ids */

/* GPT-2: <|endoftext|> twice, -1, -1. BERT: [CLS], [SEP], [MASK], [UNK]. */
typedef struct {
	int start, end, mask, unknown;
} PieceMarks;

/* Reads tokenizer.json, else vocab.json and merges.txt, else vocab.txt. What is not supported exits, by name. */
Pieces *pieces_open(const char *folder);
void pieces_store(const Pieces *p, FrameWriter *w); /* under names that start with "pieces."; borrows `p` */
Pieces *pieces_load(const Frame *f);
void pieces_export(const Pieces *p,
                   const char *folder); /* files for transformers' AutoTokenizer; the folder must exist */
void pieces_free(Pieces *p);            /* which may be NULL */

int pieces_count(const Pieces *p);
PieceMarks pieces_marks(const Pieces *p);
Span pieces_spelling(const Pieces *p, int id);    /* as in the vocabulary file */
int pieces_find(const Pieces *p, Span spelling);  /* its id, or -1 */
bool pieces_special(const Pieces *p, int id);     /* a mark, [PAD], [unused7]...: never text */
bool pieces_starts_word(const Pieces *p, int id); /* begins with white space (BPE), or has no ## (WordPiece) */
bool pieces_ends_line(const Pieces *p, int id);   /* holds a line feed */

/* Appends the ids, with no marks. If `offsets` is not NULL it gets each piece's first byte in `text`; for WordPiece,
 * that of its word, where each punctuation mark and ideograph is a word. Takes linear time, and is thread-safe.
 */
void pieces_cut(const Pieces *p, Span text, PieceList *ids, PieceList *offsets);

/* Appends the text of the ids as it would follow earlier text, so a piece that starts a word brings its space. It is
 * valid UTF-8 on one line: a broken character becomes U+FFFD, and a tab, CR, LF or NUL a space. Special pieces are left
 * out, but for [UNK], which stands for a word.
 */
void pieces_join(const Pieces *p, const int *ids, int count, Buffer *text);
