/* piece_tokenizer.h: the Tokenizer of an open vocabulary, which cuts tok's tokens into subword pieces that train
 * learnt.
 *
 * Its Vocab has the 256 bytes, spelt <0x00> to <0xff>, WORD_START alone, and then the pieces. A piece that starts a
 * word is spelt with WORD_START first. If the text had capitals, two of the pieces are case marks. They come before
 * their word, or if the model learns case, after it: it then chooses a word in lower case, and how to write that word.
 */
#pragma once
#include "token/piece_lexicon.h"
#include "token/tokenizer.h"

#define WORD_START "▁" /* this character in a text is always spelt in bytes */

enum { ID_FIRST_BYTE = ID_FIRST_WORD, ID_BARE_START = ID_FIRST_BYTE + 256, ID_FIRST_PIECE, MAX_PIECE_BYTES = 64 };

typedef enum { MARK_CAPITAL, MARK_ALL_CAPITALS, MARK_NONE } CaseMark;
typedef enum { MARK_BEFORE, MARK_AFTER, MARK_SIDES } MarkSide;

/* The mark that turns `lower`, whose contents it replaces, back into the word; MARK_NONE if it needs or has none. */
CaseMark piece_fold_case(Span word, Buffer *lower);

Vocab piece_vocab_new(void); /* with those that come before ID_FIRST_PIECE */
void piece_vocab_add_marks(Vocab *pieces, MarkSide side);

Tokenizer *piece_tokenizer_new(Vocab pieces);    /* takes them over */
Tokenizer *piece_tokenizer_load(const Frame *f); /* exits if the pieces are damaged */

bool piece_has_lexicon(const Tokenizer *t); /* of any tokenizer */

/* The rest take a tokenizer that cuts_words. */
bool piece_is_whole_word(const Tokenizer *t, Span word);
bool piece_continues_word(const Tokenizer *t, Id previous, Id id);
/* Gives a new tokenizer its lexicon: these words, and those of `old`, which has its ids or is NULL. */
void piece_set_lexicon(Tokenizer *t, const Vocab *words, const Tokenizer *old);
/* Like Tokenizer.constrain, for one with a lexicon: leaves only the ids that spell a word of it, or one among `ids`. */
void piece_keep_to_lexicon(const Tokenizer *base, const Id *ids, int count, bool is_first, float *p);
