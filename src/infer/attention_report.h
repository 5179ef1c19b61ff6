/* attention_report.h: where a model looked while it wrote, as TSV. */
#pragma once
#include <stdio.h>

#include "data/example.h"
#include "infer/beam_search.h"

void attention_report_header(FILE *out);
/* Reads the output again, and writes a row for each new word and each place that it attended to, with the mean weight
 * of the heads. `line` is the output's number.
 */
void attention_report(FILE *out, Predictor *p, const Example *e, Sequence prompt, const Output *output, uint64_t line);
