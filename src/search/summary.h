/* summary.h: what woa prints. */
#pragma once
#include "io/output.h"
#include "search/trial.h"

void summary_header(FILE *out, const Problem *p);
void summary_row(FILE *out, const Problem *p, size_t number, const Trial *t);
/* The best settings as --NAME VALUE, quoted for a shell; with two objectives, the rows of the front. */
void summary_best(FILE *out, const Problem *p, const Trials *trials);
void summary_require_result(const Problem *p, const Trials *trials);        /* exits unless a trial is complete */
void summary_importance(FILE *out, const Problem *p, const Trials *trials); /* the weightiest parameter first */
