/* cpu.h: how kernels use the processor. Only src/kernel and its tests include this. */
#pragma once
#include <omp.h>
#include <stdint.h>
#include <string.h>

#include "kernel/mat.h"

typedef enum { PATH_BLAS, PATH_AVX2, PATH_AVX512 } ProductPath; /* each needs more of the CPU than the last */

extern ProductPath product_path; /* kernel_start picks the best there is, or the one that BALEEN_KERNEL names */

/* A function of plain loops, compiled for each vector width and chosen when the program loads. Keep OpenMP's parallel
 * regions out of it: they would be compiled for the narrowest alone.
 */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORISED static __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__)
#define VECTORISED static __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED static
#endif
#define INLINED static inline __attribute__((always_inline))

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED PRAGMA(GCC unroll 8)
#define SIMD(...) PRAGMA(omp simd __VA_ARGS__)

/* Whether work on this many floats repays waking the other threads. */
static inline bool threads_repay(size_t floats)
{
	return floats >= 8192 && omp_get_max_threads() > 1 && !omp_in_parallel();
}

/* Runs a statement for 0 <= i < count, shared among the threads if that repays. Otherwise it keeps out of OpenMP, whose
 * regions make a system call even on one thread.
 */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SCHEDULED_FOR(kind, i, count, floats, ...)                                                                     \
	do {                                                                                                           \
		const int rounds = (count);                                                                            \
		if (rounds > 1 && threads_repay(floats)) {                                                             \
			PRAGMA(omp parallel for schedule(kind))                                                        \
			for (int i = 0; i < rounds; i++)                                                               \
				__VA_ARGS__;                                                                           \
		} else {                                                                                               \
			for (int i = 0; i < rounds; i++)                                                               \
				__VA_ARGS__;                                                                           \
		}                                                                                                      \
	} while (0)
// NOLINTEND(bugprone-macro-parentheses)
#define PARALLEL_FOR(...) SCHEDULED_FOR(static, __VA_ARGS__)
#define PARALLEL_UNEVEN(...) SCHEDULED_FOR(dynamic, __VA_ARGS__) /* for rounds that differ in cost */

static inline int parts_of(int total, int part)
{
	return (total + part - 1) / part;
}

/* Kernels that add many rows into few give each thread its own columns: this many, in whole cache lines. */
static inline int column_part(int cols)
{
	return ((cols - 1) / omp_get_max_threads() / 16 + 1) * 16;
}

static inline Mat columns_of(Mat m, int number, int part)
{
	return mat_cols(m, number * part, m.cols - number * part < part ? m.cols - number * part : part);
}

INLINED float float_of_bits(uint32_t bits)
{
	float x;

	memcpy(&x, &bits, sizeof x);
	return x;
}

INLINED uint32_t bits_of_float(float x)
{
	uint32_t bits;

	memcpy(&bits, &x, sizeof bits);
	return bits;
}

/* e^x = 2^n e^r with |r| <= ln(2) / 2, and e^r by its Taylor series: relative error below 4e-7. 0 below -87. x must be
 * at most 88.
 */
INLINED float vector_exp_bounded(float x)
{
	const float rounder = 0x1.8p23f; /* adding it leaves the nearest integer in the low bits */
	const float shifted = x * 1.44269504f + rounder, n = shifted - rounder;
	const float r = x - n * 0.693359375f + n * 2.12194440e-4f; /* ln 2, in an exact part and the rest */
	const float series =
		1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));

	return x < -87 ? 0 : series * float_of_bits((bits_of_float(shifted) + 127) << 23);
}

INLINED float vector_exp(float x)
{
	return vector_exp_bounded(x > 88 ? 88 : x);
}

/* ln x = n ln 2 + 2 atanh((m - 1) / (m + 1)) for a normal x = 2^n m, with m within a factor sqrt(2) of 1. */
INLINED float vector_log(float x)
{
	const uint32_t root_half = 0x3f3504f3, moved = bits_of_float(x) + (0x3f800000 - root_half);
	const float n = (float)((int32_t)(moved >> 23) - 127), m = float_of_bits((moved & 0x7fffff) + root_half);
	const float s = (m - 1) / (m + 1), q = s * s;

	return n * 0.693147181f + 2 * s * (1 + q * (1.f / 3 + q * (1.f / 5 + q * (1.f / 7))));
}

INLINED float vector_sigmoid(float x)
{
	return 1 / (1 + vector_exp(-x));
}

INLINED float vector_tanh(float x)
{
	return 2 * vector_sigmoid(2 * x) - 1;
}

INLINED float vector_dot(const float *x, const float *y, int n)
{
	float sum = 0;

	SIMD(reduction(+ : sum))
	for (int i = 0; i < n; i++)
		sum += x[i] * y[i];
	return sum;
}

/* y += a x */
INLINED void vector_add(float *restrict y, float a, const float *restrict x, int n)
{
	SIMD()
	for (int i = 0; i < n; i++)
		y[i] += a * x[i];
}
