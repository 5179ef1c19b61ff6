/* rescale.h: unigram rescaling (Kneser, Peters and Klakow, 1997), which adapts a distribution to a text's own words. */
#pragma once

/* q = p (seen + prior) / (expected + prior), which is not normalised; returns its sum. Then `expected` gains p, and
 * both kinds of count are multiplied by `memory`.
 */
float row_rescale(float *q, const float *p, float *seen, float *expected, int n, float prior, float memory);
