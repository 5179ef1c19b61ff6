/* vocab.h: words and their ids.
 *
 * unk, bos and eos are ids with no spelling, so a literal "<unk>" or "</s>" is an ordinary word. Words are
 * numbered from ID_FIRST_WORD in order of first appearance. {0} is a vocabulary with no words.
 */
#pragma once
#include "base/table.h"
#include "io/frame.h"

typedef uint32_t Id;
typedef ARRAY(Id) IdList;

static inline bool ids_start(IdList ids, IdList prefix)
{
	return ids.count >= prefix.count && memcmp(ids.at, prefix.at, prefix.count * sizeof(Id)) == 0;
}

static inline bool ids_equal(IdList a, IdList b)
{
	return a.count == b.count && ids_start(a, b);
}

enum { ID_UNK, ID_BOS, ID_EOS, ID_FIRST_WORD };

typedef struct {
	Table words;
} Vocab;

static inline Id vocab_add(Vocab *v, Span word)
{
	return table_add(&v->words, word) + ID_FIRST_WORD;
}

/* ID_UNK if the word is not there. */
static inline Id vocab_find(const Vocab *v, Span word)
{
	const uint32_t number = table_find(&v->words, word);

	return number == TABLE_ABSENT ? ID_UNK : number + ID_FIRST_WORD;
}

/* The number of ids, the three special ones included. */
static inline Id vocab_size(const Vocab *v)
{
	return table_size(&v->words) + ID_FIRST_WORD;
}

/* For display: a special token is shown by its usual name. Valid until the next vocab_add. */
static inline Span vocab_word(const Vocab *v, Id id)
{
	static const char *const special_tokens[] = {"<unk>", "<s>", "</s>"};

	return id < ID_FIRST_WORD ? span_of(special_tokens[id]) : table_key(&v->words, id - ID_FIRST_WORD);
}

bool vocab_has_capitals(const Vocab *v);
Vocab vocab_copy(const Vocab *v); /* NULL gives an empty one */

/* The words from id `first` on as a tensor of bytes, each ended by an LF. */
void vocab_store(const Vocab *v, Id first, FrameWriter *w, const char *name);
void vocab_load(const Frame *f, const char *name, Vocab *v); /* exits if one is already there */
/* These two go through such a tensor word by word, and exit if it is damaged. */
Span vocab_stored_words(const Frame *f, const char *name);
bool vocab_next_stored(const Frame *f, Span *rest, Span *word);

static inline void vocab_free(Vocab *v)
{
	table_free(&v->words);
}
