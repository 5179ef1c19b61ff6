/* generate.h: from lines of prompts to lines of text, in batches. */
#pragma once
#include <stdio.h>

#include "infer/generate_options.h"

typedef struct {
	uint64_t outputs, cut; /* `cut` counts those that the limit on tokens stopped */
	uint64_t parted;       /* texts that were read in parts */
	uint64_t windowed;     /* prompts of which a language model read only the end */
	uint64_t unshortened;  /* lines with no marks or later fields, of which every sentence was chosen */
} GenerateCounts;

static inline void generate_counts_add(GenerateCounts *sum, GenerateCounts more)
{
	sum->outputs += more.outputs;
	sum->cut += more.cut;
	sum->parted += more.parted;
	sum->windowed += more.windowed;
	sum->unshortened += more.unshortened;
}

typedef struct Generator Generator;

/* It borrows all three. p is NULL for a baseline, and the options are complete. */
Generator *generator_new(Predictor *p, const GenerateOptions *options, FILE *out);
/* Queues a line, and answers the queue if it is full. Returns NULL, or what is wrong with the line. */
const char *generator_add(Generator *g, Span line);
/* The two steps of generator_add, for a record that is already in the ids of a model that writes text. The example
 * has been begun. The sequence is example_sequence's of it, or else borrowed until the queue is answered.
 */
Example *generator_example(Generator *g);
void generator_queue(Generator *g, Sequence s);
void generator_flush(Generator *g);           /* answers the queue */
GenerateCounts generator_close(Generator *g); /* after a last flush */
/* For a generator that gets only some of the lines, while its queue is empty. */
void generator_seek(Generator *g, uint64_t lines_before); /* on which the samples of the next line depend */
GenerateCounts generator_take_counts(Generator *g);       /* since they were last taken */
