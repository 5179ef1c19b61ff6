#include "kernel/cpu.h"

#include <omp.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "base/option.h"
#include "kernel/blas.h"
#include "kernel/threads.h"

ProductPath product_path;

/* By default libgomp's threads spin for milliseconds at each barrier, which slows a step a hundredfold whenever other
 * work takes a core. It reads this variable as it starts, so the Makefile links it statically, and this runs first.
 */
__attribute__((constructor(101))) static void shorten_spinning(void)
{
	if (!getenv("OMP_WAIT_POLICY"))
		setenv("GOMP_SPINCOUNT", "2000", false);
}

static ProductPath best_path(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
		return PATH_AVX512;
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
		return PATH_AVX2;
#endif
	return PATH_BLAS;
}

/* The moments of rarely used weights decay into subnormal numbers, which many x86 cores handle very slowly. */
static void flush_subnormals(void)
{
#ifdef __x86_64__
	_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
	_MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

void kernel_start(int threads)
{
	static const char *const names[] = {"blas", "avx2", "avx512", NULL};
	const char *asked = getenv("BALEEN_KERNEL");
	int path = (int)best_path();

	if (asked && (!option_set(&(OptionValue)OPT_CHOICE(&path, names), asked) || path > (int)best_path()))
		fail_usage("BALEEN_KERNEL=%s: this processor runs the kernels from blas to %s", asked,
		           names[best_path()]);
	product_path = (ProductPath)path;
	if (product_path == PATH_BLAS)
		blas_start();
	threads_start(threads);
#pragma omp parallel
	flush_subnormals();
}
