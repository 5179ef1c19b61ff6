/* summary.h: what woa prints. */
#pragma once
#include "io/output.h"
#include "search/trial.h"

void summary_header(FILE *out, const Problem *p);
void summary_row(FILE *out, const Problem *p, size_t number, const Trial *t);
void summary_options(FILE *out, const Problem *p, const Trial *t); /* as --NAME VALUE, quoted for a shell */
