/* front.h: the Pareto front, the complete trials that no other matches in both objectives and beats in one. */
#pragma once
#include "search/trial.h"

typedef ARRAY(const Trial *) Front;

/* Best first objective first; of equal trials, the earliest. With one objective it is the best trial, if there is any.
 * The caller frees `at`.
 */
Front front_of(const Problem *p, const Trial *trials, size_t count);

/* Weights that make two losses one, after Knowles's ParEGO (2006). */
typedef struct {
	double ideal[MAX_GOALS], weight[MAX_GOALS];
} Scalarisation;

/* Successive turns aim at points that are spread evenly along the front, its ends included. */
Scalarisation front_scalarisation(const Problem *p, const Trial *trials, size_t count, size_t turn);
double front_scalar_loss(const Scalarisation *s, const Trial *t); /* NaN if the trial has no loss */
