/* shared_generator.h: a generator whose lines are shared out by batch among workers, with the output in order. */
#pragma once
#include "infer/generate.h"
#include "io/reader.h"

typedef struct SharedGenerator SharedGenerator;

/* As generator_new, but NULL where the work cannot be shared: on one thread, for a baseline, or with --attention. */
SharedGenerator *shared_generator_new(Predictor *p, const GenerateOptions *options, FILE *out);
/* Queues the latest line of `in`. If it is bad, this call or a later one exits, and names it. */
void shared_generator_add(SharedGenerator *g, const Reader *in, Span line);
void shared_generator_flush(SharedGenerator *g);
GenerateCounts shared_generator_close(SharedGenerator *g); /* after a last flush */
