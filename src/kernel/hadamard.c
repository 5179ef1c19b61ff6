#include "kernel/hadamard.h"

#include "kernel/cpu.h"

VECTORISED void multiply_row(float *y, const float *base, const float *x, const float *z, int n)
{
	if (base) {
		SIMD()
		for (int i = 0; i < n; i++)
			y[i] = base[i] + x[i] * z[i];
	} else {
		SIMD()
		for (int i = 0; i < n; i++)
			y[i] = x[i] * z[i];
	}
}

void mat_hadamard(Mat y, Mat base, Mat x, Mat z)
{
	PARALLEL_FOR(i, y.rows, mat_size(y),
	             multiply_row(mat_row(y, i), mat_rows(base, i, 1).data, mat_row(x, i), mat_row(z, i), y.cols));
}
