/* rouge.h: what the forms of ROUGE (Lin, 2004) share. They take a pair made with TOKENIZE_ROUGE. */
#pragma once
#include "metric/metric.h"

typedef struct {
	double precision, recall, f;
} Rouge;

/* For orders 1 to 6, against the reference that gives the highest F. */
Rouge rouge_n(Pair *p, int order);

/* The parts of a metric: */
Rouge rouge_of(double precision, double recall);
/* Replaces `best` if this many hits among the hypothesis's and a reference's items give a higher F. */
void rouge_keep_best(Rouge *best, size_t hits, size_t in_hyp, size_t in_ref);
void rouge_put(const Meter *m, Rouge rouge, double *sums); /* the measure that the settings name */
void rouge_describe(Meter *m, Buffer *signature);
/* Counts the hypothesis's words in by_word, so that hits can be limited to them. */
void rouge_count_hypothesis(Pair *p);

#define METRIC_ROUGE METRIC_MEAN, .tok = TOKENIZE_ROUGE, .describe = rouge_describe
