/* processor.h: how a model takes a record: which field is what, and the tokenizers that turn each into ids. */
#pragma once
#include "token/tokenizer.h"

typedef enum {
	TASK_LM,       /* the next token of a text */
	TASK_BILM,     /* the same in each direction, for the sake of the hidden states */
	TASK_PROMPTED, /* a target, as the continuation of its source and a line feed */
	TASK_SEQ2SEQ,  /* a target for a source, which from here on goes to an encoder */
	TASK_TAGGING,  /* a label for each word of a source */
	TASK_EXTRACT,  /* a label for each sentence of a source: whether it belongs in the summary */
} Task;

enum { MAX_TEXT_WORDS = 1 << 28 /* for a model whose cost for each word does not grow with the text */ };

/* The ids that a decoder is fed before it predicts any: its start, then the bos that BART is made to write first. */
typedef struct {
	Id ids[2];
	int count; /* 0 for the tokenizer's bos alone */
} DecoderPrompt;

typedef struct {
	Task task;
	Tokenizer *tokenizer, *target_tokenizer; /* the same one, unless the targets are labels */
	bool copies;                             /* a target may use its source's unknown words */
	bool reads_words;                        /* the network needs Sequence.words */
	int max_words;                           /* in a field */
	int positions; /* the ids, special ones too, that a pretrained transformer learnt to read at once; else 0 */
	DecoderPrompt decoder_prompt;
	const char *source_template; /* the one that it was fine-tuned with, or NULL; see template.h */
} Processor;

static inline bool task_takes_pairs(Task task)
{
	return task >= TASK_PROMPTED;
}

static inline bool task_gives_labels(Task task)
{
	return task >= TASK_TAGGING;
}

/* A text is learnt and judged this many times: forwards, then reversed. */
static inline int task_directions(Task task)
{
	return task == TASK_BILM ? 2 : 1;
}
