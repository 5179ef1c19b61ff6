/* likelihood.h: how probable a model finds each token of a text. */
#pragma once
#include "io/reader.h"
#include "kernel/matmul.h"

typedef struct {
	Span word;             /* as written, or a piece as its vocabulary spells it; "</s>" for the end of the line */
	float log_probability; /* natural; -inf for an unknown word in a closed vocabulary */
	bool unknown;          /* scored as the unknown word */
	bool best;             /* the model's first choice */
	bool continues;        /* a piece of the same word as the token before */
} ScoredToken;

typedef struct {
	const ScoredToken *tokens; /* the line's words and its end, or a tagger's labels */
	size_t count;
	Span text;            /* that was predicted */
	double spelling_nats; /* the cost of spelling its unknown words */
} LineScore;

typedef struct Likelihood Likelihood;

/* Scores the lines of `text` (borrowed) under a model that predictor_open reads. Without
 * `rank`, `best` may be left false, which spares an ARPA file the whole distribution.
 */
Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank);
void likelihood_set_template(Likelihood *l, const char *pattern); /* in place of the model's own; borrowed */
bool likelihood_line(Likelihood *l, LineScore *line);             /* false at the end; valid until the next call */
bool likelihood_is_closed(const Likelihood *l); /* whether the model gives unknown words no probability */
bool likelihood_ignores_case(const Likelihood *l);
void likelihood_warn_of_unknown(const Likelihood *l); /* after the last line, if they make its scores misleading */
void likelihood_close(Likelihood *l);
