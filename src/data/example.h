/* example.h: one record in a model's ids.
 *
 * A model that copies gives each distinct unknown word of a source an id of its own, past the vocabulary, and the
 * target may use it. Any other unknown word is ID_UNK.
 */
#pragma once
#include "model/model.h"

typedef struct {
	IdList source, target; /* the target starts with ID_BOS; a one-field text is a target */
	Table copyable;        /* the source's unknown words */
	Buffer lower;          /* room for one word */
	/* For BERT and GPT-2, whose source is the start of the target: */
	int prompt;             /* ids of it, after ID_BOS */
	PieceList word_numbers; /* of the pieces after it */
	/* Beside the ids that the model reads, if it needs them: */
	Buffer spelling; /* the words, each followed by a space; a marker is empty */
	ARRAY(Span) words;
	ARRAY(float) vectors; /* filled by the caller, if a stream brought them */
} Example;

/* {0} is ready for example_begin. Add the source first. Tokens may have features. */
void example_begin(Example *e, const Model *m);
void example_add_source(Example *e, const Model *m, Span token);
void example_end_sentence(Example *e, const Model *m); /* between a source's; only sentence extraction keeps the mark */
void example_add_target(Example *e, const Model *m, Span token);
/* A whole field as it is written: BERT and GPT-2 cut it into pieces, and any other model takes its tokens. */
void example_read_source(Example *e, const Model *m, Span text);
void example_read_target(Example *e, const Model *m, Span text);
void example_end_target(Example *e, const Model *m);
/* Closes the source, and gives the item that feeds the whole target but for its last `unfed` ids. */
Sequence example_item(Example *e, const Model *m, int unfed);
Span example_word(const Example *e, const Model *m, Id id); /* an output's spelling */
/* Appends outputs as text that follows earlier text, so with a space before each word. */
void example_write(const Example *e, const Model *m, const Id *ids, size_t count, Buffer *text);
void example_free(Example *e);
