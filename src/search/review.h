/* review.h: what a log says, with no search. Nothing is run, and the log is left as it is. */
#pragma once
#include "io/output.h"

typedef enum { REVIEW_REPORT, REVIEW_BEST, REVIEW_IMPORTANCE, REVIEW_PLOT } Review;

void review(FILE *out, const char *path, Review what); /* exits if the log has no result */
