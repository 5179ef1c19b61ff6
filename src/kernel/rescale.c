#include "kernel/rescale.h"

#include "kernel/cpu.h"

#define NEGLIGIBLE 1e-20f /* added to the counts, which would otherwise decay into slow subnormal numbers */

VECTORISED float rescale(float *restrict q, const float *restrict p, float *restrict seen, float *restrict expected,
                         int n, float prior, float memory)
{
	float total = 0;

	SIMD(reduction(+ : total))
	for (int i = 0; i < n; i++) {
		q[i] = p[i] * (seen[i] + prior) / (expected[i] + prior);
		total += q[i];
		seen[i] = memory * seen[i] + NEGLIGIBLE;
		expected[i] = memory * (expected[i] + p[i]) + NEGLIGIBLE;
	}
	return total;
}

float row_rescale(float *q, const float *p, float *seen, float *expected, int n, float prior, float memory)
{
	return rescale(q, p, seen, expected, n, prior, memory);
}
