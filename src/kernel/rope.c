#include "kernel/rope.h"

#include <math.h>

#include "kernel/cpu.h"

/* The angles are rounded to floats as they were in training, which matters at late positions. */
void rope_turns(Mat turns, const int *positions, float base)
{
	const int half = turns.cols / 2;

	for (int j = 0; j < half; j++) {
		const float frequency = 1 / powf(base, (float)(2 * j) / (float)turns.cols);

		for (int i = 0; i < turns.rows; i++) {
			mat_row(turns, i)[j] = cosf((float)positions[i] * frequency);
			mat_row(turns, i)[half + j] = sinf((float)positions[i] * frequency);
		}
	}
}

VECTORISED void add_rotated(float *restrict y, const float *x, int n, const float *turns, int half, float direction)
{
	for (const float *end = x + n; x < end; x += 2 * half, y += 2 * half) {
		SIMD()
		for (int j = 0; j < half; j++) {
			const float cosine = turns[j], sine = direction * turns[half + j];

			y[j] += x[j] * cosine - x[half + j] * sine;
			y[half + j] += x[half + j] * cosine + x[j] * sine;
		}
	}
}

void mat_add_rotated(Mat y, Mat x, Mat turns, float direction)
{
	PARALLEL_FOR(i, y.rows, mat_size(y),
	             add_rotated(mat_row(y, i), mat_row(x, i), y.cols, mat_row(turns, i), turns.cols / 2, direction));
}
