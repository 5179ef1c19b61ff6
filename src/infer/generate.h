/* generate.h: from lines of prompts to lines of text, in batches. */
#pragma once
#include <stdio.h>

#include "infer/beam_search.h"
#include "infer/summarise.h"
#include "model/huggingface_generation.h"

#define USUAL_LOOP_PENALTY 10.0

typedef struct {
	Decoding decoding;
	GenerationConfig config;
	int min_tokens;
	double loop_penalty;
	const char *source_template; /* or NULL for the model's own, if it has one */
	TaskPrefixes prefixes;       /* each of which, at the start of a long text, goes before all its parts */
	int context;                 /* the ids that a pretrained model may read at once, or 0 for its own limit */
	SummaryOptions summary;
	bool allow_unknown, no_prompt, log_probabilities, verbatim;
	const char *attention_path; /* or NULL */
} GenerateOptions;

typedef struct {
	uint64_t outputs, cut; /* `cut` counts those that the limit on tokens stopped */
	uint64_t parted;       /* texts that were read in parts */
	uint64_t windowed;     /* prompts of which a language model read only the end */
	uint64_t unshortened;  /* lines with no marks or later fields, of which every sentence was chosen */
} GenerateCounts;

typedef struct Generator Generator;

/* What the model brings, with the values that hold for every model where it brings less. p is NULL for a baseline. */
GenerationConfig generation_defaults(const Predictor *p);
/* The ids of a source that the model reads at once, with all that goes around it; 0 if it never reads one in parts. */
int generation_context(const Predictor *p, const GenerateOptions *options);
Generator *generator_new(Predictor *p, const GenerateOptions *options, FILE *out); /* borrows all; p may be NULL */
/* Queues a line, and answers the queue if it is full. Returns NULL, or what is wrong with the line. */
const char *generator_add(Generator *g, Span line);
/* The two steps of generator_add, for a record that is already in the ids of a model that writes text. The example
 * has been begun. The sequence is example_sequence's of it, or else borrowed until the queue is answered.
 */
Example *generator_example(Generator *g);
void generator_queue(Generator *g, Sequence s);
void generator_flush(Generator *g);           /* answers the queue */
GenerateCounts generator_close(Generator *g); /* after a last flush */
