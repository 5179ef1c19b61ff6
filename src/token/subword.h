/* subword.h: the subword vocabularies of pretrained models: GPT-2's byte-level BPE and BERT's WordPiece.
 *
 * The ids are those of Hugging Face's `tokenizers`, except that text which spells a special piece, such as "[MASK]",
 * stays text. Text must be valid UTF-8, as a Reader gives it. A vocabulary does not change once it is open.
 */
#pragma once
#include "io/frame.h"
#include "token/folder_reading.h"
#include "token/subword_vocab.h"

/* Reads tokenizer.json, else vocab.json and merges.txt, else vocab.txt. What is not supported exits, by name. */
SubwordVocab *subword_open(const char *folder);
SubwordVocab *subword_open_as(const char *folder, FolderReading reading);
/* Checks a vocabulary that has been read, and makes it ready for use. `source` names it in a message. */
void subword_index(SubwordVocab *p, const char *source);
void subword_store(const SubwordVocab *p, FrameWriter *w); /* under names that start with "pieces."; borrows `p` */
SubwordVocab *subword_load(const Frame *f);
void subword_export(const SubwordVocab *p,
                    const char *folder); /* files for transformers' AutoTokenizer; the folder must exist */
void subword_free(SubwordVocab *p);      /* which may be NULL */

bool subword_starts_word(const SubwordVocab *p, int id); /* begins with white space (BPE), or has no ## (WordPiece) */
bool subword_ends_line(const SubwordVocab *p, int id);   /* holds a line feed */

/* Appends the ids, with no marks. If `offsets` is not NULL it gets each piece's first byte in `text`; for WordPiece,
 * that of its word, where each punctuation mark and ideograph is a word. Takes linear time, and is thread-safe.
 */
void subword_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);

/* Appends the text of the ids as it would follow earlier text, so a piece that starts a word brings its space. It is
 * valid UTF-8 on one line: a broken character becomes U+FFFD, and a tab, CR, LF or NUL a space. Special pieces are left
 * out, but for [UNK], which stands for a word.
 */
void subword_decode(const SubwordVocab *p, const int *ids, int count, Buffer *text);
