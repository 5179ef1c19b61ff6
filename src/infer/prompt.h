/* prompt.h: a prompt, as typed or as tok wrote it, in a model's ids.
 *
 * A word that the model knows is kept. Any other is cut as tok would cut it in that line, and lower-cased if the
 * model writes no capitals. A tagger's words, and words with features, are never cut. A tokenizer that takes raw
 * text gets the prompt as it is, but for any white space at its end.
 */
#pragma once
#include "data/example.h"
#include "text/words.h"

#define PROMPT_TOO_LONG "too many words for this model (see Limits in train(1))"

typedef struct {
	const Processor *processor;
	bool verbatim; /* take every word as it is */
	bool lower;
	WordTokenizer cutter;
	Buffer composed, cut, lowered;
} PromptReader;

PromptReader prompt_reader(const Processor *p, bool verbatim);
/* Adds the text to the example's source, or for a language model to its target. Appends the tokens to `echo`, unless
 * that is NULL: known ones as the model spells them, unknown ones as they were typed.
 */
void prompt_read(PromptReader *r, Span text, Example *e, Buffer *echo);
void prompt_reader_free(PromptReader *r);
