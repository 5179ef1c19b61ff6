/* example.h: one record in a model's ids. */
#pragma once
#include "layer/batch.h"
#include "token/processor.h"

typedef struct {
	const Processor *processor;
	Encoding source, target; /* the target starts with bos; a one-field text is a target */
	Table oov;               /* the source's unknown words, if the model copies */
	int prompt; /* the target's ids after the first that are given: a source as a prompt, or a forced bos */
	ARRAY(float) vectors; /* filled by the caller, if a stream brought them */
} Example;

/* {0} is ready for example_begin, and must not move after it. The source is added first. A tokenizer of words may get a
 * field token by token, and any other gets it whole.
 */
void example_begin(Example *e, const Processor *processor);
void example_add_source(Example *e, Span text);
bool example_end_sentence(Example *e); /* between a source's; true if the task keeps the mark, as an eos */
void example_add_target(Example *e, Span text);
void example_end_target(Example *e);
/* Closes the source, and gives the sequence that feeds the whole target but for its last `unfed` ids. */
Sequence example_sequence(Example *e, int unfed);
/* Makes unknown each word of a finished example whose id is set in `hidden`, which may be NULL. Not for labels. */
void example_hide_words(Example *e, const bool *hidden);
Span example_token(const Example *e, Id id); /* the spelling of a target's id; eos is "</s>" */
void example_free(Example *e);

static inline bool example_is_too_long(const Example *e)
{
	return MAX(e->source.ids.count, e->target.ids.count - 1) > (size_t)e->processor->max_words;
}
