/* resample.h: how far a score can be trusted. The scorers must be finished, and have kept their rows.
 *
 * Results come one for each column, and are NaN for a metric that cannot be resampled. The caller frees them. They
 * depend on the seed, but not on which other metrics are scored.
 */
#pragma once
#include "metric/scorer.h"

typedef struct {
	int count;
	uint64_t seed;
} Resampling;

typedef struct {
	double low, high;
} Percentiles;

/* The 95% percentile bootstrap over lines (Koehn, 2004). */
Percentiles *resample_intervals(const Scorer *s, Resampling how);
/* Two-sided p-values by approximate randomisation (Riezler and Maxwell, 2005): how often the systems differ at least as
 * much when each line's two outputs are swapped at random.
 */
double *resample_p_values(const Scorer *a, const Scorer *b, Resampling how);
/* P-values by the paired bootstrap, as Moses and sacreBLEU have it: how often the systems' distance on a resampling of
 * the lines, less the mean of such distances, reaches their real distance.
 */
double *resample_bootstrap_p_values(const Scorer *a, const Scorer *b, Resampling how);
