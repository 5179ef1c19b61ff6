/* tokenizer.h: the Tokenizer interface, from text to a model's own ids and back. A tokenizer never changes. */
#pragma once
#include "token/truecase.h"

#define ID_NONE UINT32_MAX

typedef struct Tokenizer Tokenizer;

struct Tokenizer {
	void (*encode)(const Tokenizer *t, Span text, Encoding *e); /* appends, with no bos or eos */
	/* Appends the text as it would follow earlier text, so with a space before a word. `source` is finished. */
	void (*decode)(const Tokenizer *t, const Id *ids, size_t count, const Encoding *source, Buffer *text);
	/* The first character that no id spells, or nothing; a change to a normal form does not count. NULL for words.
	 */
	Span (*unspellable)(const Tokenizer *t, Span text);
	/* Sets to 0 the probability of each id that cannot follow these in any text, or be the first after a prompt
	 * that they end. It may be NULL.
	 */
	void (*constrain)(const Tokenizer *t, const Id *ids, int count, bool is_first, float *p);
	Span (*token)(const Tokenizer *t, Id id); /* as the vocabulary spells it */
	void (*store)(const Tokenizer *t, FrameWriter *w);
	void (*free)(Tokenizer *t);

	Id size;                    /* the number of ids */
	Id bos, eos, unk, mask;     /* the last two may be ID_NONE, and the first two may be equal */
	bool adds_bos, adds_eos;    /* a pretrained encoder reads these before and after a text */
	IdList banned_ids;          /* those that are never text, eos and unk aside */
	IdList stop_ids;            /* those that end a line as eos does */
	const Vocab *words;         /* if it takes the tokens that tok writes; NULL if it takes raw text */
	bool cuts_words;            /* `words` then holds pieces of those tokens */
	const Truecaser *truecaser; /* if it knows those in lower case alone */
};

static inline bool tokenizer_has_whole_words(const Tokenizer *t)
{
	return t->words && !t->cuts_words;
}

/* Whole words, which it takes over, with the special ids of vocab.h. The truecaser is {0} for exact case. */
Tokenizer *word_tokenizer_new(Vocab words, Truecaser truecaser);
