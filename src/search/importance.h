/* importance.h: which parameters mattered, as total-effect Sobol indices of a Gaussian process fitted to the trials. */
#pragma once
#include "search/trial.h"

/* Sets a share for each tuned parameter; they sum to 1, unless all are 0. Returns how well the fit predicts a trial
 * that is left out of it, as R^2. Exits if too few trials have a loss.
 */
double importance_of(const Problem *p, const Trials *trials, size_t goal, double *shares);
