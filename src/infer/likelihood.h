/* likelihood.h: how probable a model finds each token of a text. */
#pragma once
#include "io/reader.h"
#include "kernel/matmul.h"
#include "metric/metric.h"

typedef struct Likelihood Likelihood;

/* Scores the lines of `text` (borrowed) under a model that predictor_open reads. Without
 * `rank`, `best` may be left false, which spares an ARPA file the whole distribution.
 */
Likelihood *likelihood_open(const char *model_path, Reader *text, Precision precision, bool rank);
void likelihood_set_template(Likelihood *l, const char *pattern); /* in place of the model's own; borrowed */
/* Before the first line: makes the lines one running text, which follows those of `earlier` unless that is NULL. */
void likelihood_set_running(Likelihood *l, Reader *earlier);
/* Sets the line's text and its predictions, which are valid until the next call. False at the end. */
bool likelihood_line(Likelihood *l, MetricInput *line);
bool likelihood_is_closed(const Likelihood *l); /* whether the model gives unknown words no probability */
bool likelihood_ignores_case(const Likelihood *l);
void likelihood_warn_of_unknown(const Likelihood *l); /* after the last line, if they make its scores misleading */
void likelihood_close(Likelihood *l);
