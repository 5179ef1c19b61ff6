/* generate.h: from lines of prompts to lines of text on stdout, in batches. */
#pragma once
#include "infer/beam_search.h"
#include "infer/summarise.h"

typedef struct {
	Decoding decoding;
	SummaryOptions summary;
	bool no_prompt, log_probabilities, verbatim;
	const char *attention_path; /* or NULL */
} GenerateOptions;

typedef struct Generator Generator;

Generator *generator_new(const Model *m, const GenerateOptions *options); /* borrows both; m is NULL for a baseline */
/* Queues a line, and answers the queue if it is full. Returns NULL, or what is wrong with the line. */
const char *generator_add(Generator *g, Span line);
void generator_flush(Generator *g); /* answers the queue */
void generator_close(Generator *g); /* after a last flush */
