/* minimum_risk.h: minimum Bayes risk, which prefers the output that is most like the other probable ones (Kumar and
 * Byrne, 2004). The most probable output alone is often a safe phrase, or has a slip that the others do not share.
 */
#pragma once
#include "metric/scorer.h"

Scorer *minimum_risk_scorer(void); /* working space, for scorer_free */
/* Replaces each of scores [count], which are log-probabilities, by the chrF that its text can expect against them all.
 */
void minimum_risk_rank(Scorer *s, const Span *texts, double *scores, int count);
