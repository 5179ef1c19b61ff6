/* bleu.h: the counts that every form of BLEU (Papineni et al., 2002) adds up over a corpus. */
#pragma once
#include "metric/metric.h"

enum { BLEU_MAX_ORDER = 4 };

/* Places among the sums. Those of order n are n - 1 past BLEU_MATCHES and BLEU_TOTALS. */
enum {
	BLEU_REF_LENGTH,
	BLEU_MATCHES,
	BLEU_TOTALS = BLEU_MATCHES + BLEU_MAX_ORDER,
	BLEU_HYP_LENGTH = BLEU_TOTALS,
	BLEU_SUM_COUNT = BLEU_TOTALS + BLEU_MAX_ORDER
};

/* The reference length is the one nearest to the hypothesis's, and the shorter of two that are as near. */
void bleu_measure(Meter *m, double *sums);
MetricDetails bleu_details(const Metric *metric, const double *sums); /* the precisions are not smoothed */
double bleu_brevity_penalty(double hyp_length, double ref_length);
