/* fields.h: a record's fields to one line of tokens, or back, each field in its own style. */
#pragma once
#include "text/clean.h"
#include "text/words.h"

/* The first three are those of a WordTokenizer. */
typedef enum {
	STYLE_NLTK = WORDS_NLTK,
	STYLE_KERAS = WORDS_KERAS,
	STYLE_SPACE = WORDS_SPACE,
	STYLE_PROSE, /* as STYLE_SPACE, but the case is always kept */
	STYLE_CODE,
	STYLE_RAW
} Style;

typedef struct {
	ARRAY(Style) styles; /* one for each field, or one for all */
	bool keep_case;
	Cleaner cleaner;
	WordTokenizer words;
} FieldTokenizer;

void fields_set_styles(FieldTokenizer *t, const char *list); /* such as "nltk,code"; an unknown one is bad usage */

/* These append the fields with tabs between them, and return how many came out empty. */
size_t fields_tokenize(FieldTokenizer *t, const SpanList *fields, Buffer *out);
size_t fields_detokenize(FieldTokenizer *t, const SpanList *fields, Buffer *out);
void fields_free(FieldTokenizer *t);
