/* vocab.h: words and their ids.
 *
 * Unknown, start and end are ids with no spelling, so a literal "<unk>" or "</s>" is an ordinary word. Words are
 * numbered from ID_FIRST_WORD in order of first appearance. {0} is a vocabulary with no words.
 */
#pragma once
#include "base/table.h"

typedef uint32_t Id;
typedef ARRAY(Id) IdList;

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

/* The number of ids, the three markers included. */
static inline Id vocab_size(const Vocab *v)
{
	return table_size(&v->words) + ID_FIRST_WORD;
}

/* For display: a marker is shown by its usual name. Valid until the next vocab_add. */
static inline Span vocab_word(const Vocab *v, Id id)
{
	static const char *const markers[] = {"<unk>", "<s>", "</s>"};

	return id < ID_FIRST_WORD ? span_of(markers[id]) : table_key(&v->words, id - ID_FIRST_WORD);
}

bool vocab_has_capitals(const Vocab *v);

static inline void vocab_free(Vocab *v)
{
	table_free(&v->words);
}
