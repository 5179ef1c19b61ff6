/* generate.h: from lines of prompts to lines of text, in batches. */
#pragma once
#include <stdio.h>

#include "infer/beam_search.h"
#include "infer/summarise.h"

typedef struct {
	Decoding decoding;
	int min_tokens, max_tokens;
	SummaryOptions summary;
	bool no_prompt, log_probabilities, verbatim;
	const char *attention_path; /* or NULL */
} GenerateOptions;

typedef struct Generator Generator;

Generator *generator_new(Predictor *p, const GenerateOptions *options,
                         FILE *out); /* borrows all; p is NULL for a baseline */
/* Queues a line, and answers the queue if it is full. Returns NULL, or what is wrong with the line. */
const char *generator_add(Generator *g, Span line);
void generator_flush(Generator *g); /* answers the queue */
void generator_close(Generator *g); /* after a last flush */
