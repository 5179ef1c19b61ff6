/* subword.h: the subword vocabularies of pretrained models: byte-level BPE, WordPiece and Unigram.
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

bool subword_starts_word(const SubwordVocab *p, int id); /* begins with white space or ▁, or has no ## */
bool subword_ends_line(const SubwordVocab *p, int id);   /* holds a line feed */

/* Appends the ids, with no marks. If `offsets` is not NULL it gets each piece's first byte in `text`; for Unigram and
 * WordPiece, that of its word, where WordPiece takes each punctuation mark and ideograph for a word. Takes linear time,
 * and is thread-safe.
 */
void subword_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);
/* The first character of the text that becomes unk or that BPE has no piece for; empty if there is none. */
Span subword_unspellable(const SubwordVocab *p, Span text);

/* Appends the text of the ids as it would follow earlier text, so a piece that starts a word brings its space. It is
 * valid UTF-8 on one line: a broken character becomes U+FFFD, and a tab, CR, LF or NUL a space. Special pieces are left
 * out, but for unk, which stands for text.
 */
void subword_decode(const SubwordVocab *p, const int *ids, int count, Buffer *text);
