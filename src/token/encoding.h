/* encoding.h: the ids of one text, and what a model may need to know beside them. {0} is empty. */
#pragma once
#include "base/scan.h"
#include "token/vocab.h"

typedef struct {
	IdList ids;
	ARRAY(int) word_numbers; /* for each id; the pieces of one word share a number */
	/* For a model that copies: a source's unknown words, with ids past the vocabulary that its target may use. */
	Table *oov; /* borrowed, or NULL */
	bool adds_oov;
	bool keeps_words;
	Buffer written; /* if it keeps words: each as it was written, then a space; a special token is empty */
	SpanList words; /* the same for each id, once encoding_finish has listed them */
	Buffer scratch; /* for the tokenizer */
} Encoding;

static inline void encoding_add(Encoding *e, Id id, Span written, int word_number)
{
	ARRAY_PUSH(e->ids, id);
	ARRAY_PUSH(e->word_numbers, word_number);
	if (e->keeps_words) {
		buffer_add(&e->written, written);
		buffer_put(&e->written, ' ');
	}
}

static inline void encoding_add_id(Encoding *e, Id id)
{
	encoding_add(e, id, span_of(""), -1);
}

static inline void encoding_clear(Encoding *e)
{
	e->ids.count = e->word_numbers.count = e->written.count = e->words.count = 0;
}

static inline void encoding_finish(Encoding *e)
{
	for (Span rest = buffer_span(&e->written), word; rest.size && span_field(&rest, ' ', &word);)
		ARRAY_PUSH(e->words, word);
}

static inline void encoding_free(Encoding *e)
{
	free(e->ids.at);
	free(e->word_numbers.at);
	free(e->written.at);
	free(e->words.at);
	free(e->scratch.at);
}
