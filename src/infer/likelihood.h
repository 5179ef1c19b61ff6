/* likelihood.h: how probable a model finds each token of a text. */
#pragma once
#include "io/reader.h"
#include "kernel/matmul.h"

typedef struct {
	Span word;             /* as written, or a piece as its vocabulary spells it; "</s>" for the end of the line */
	float log_probability; /* natural */
	bool unknown;          /* scored as the unknown word */
	bool best;             /* the model's first choice */
	bool continues;        /* a piece of the same word as the token before */
} ScoredToken;

typedef struct {
	const ScoredToken *tokens; /* the line's words and its end, or a tagger's labels */
	size_t count;
} LineScore;

typedef struct Likelihood Likelihood;

/* Scores the lines of `text` (borrowed) under a model that predictor_open reads. Without
 * `rank`, `best` may be left false, which spares an ARPA file the whole distribution.
 */
Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank);
bool likelihood_line(Likelihood *l, LineScore *line); /* false at the end; valid until the next call */
void likelihood_close(Likelihood *l);
