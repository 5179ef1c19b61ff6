/* A block of A is quantised whole, and stays in the second cache while the strips of B pass over it. */
#include "kernel/int8_matmul.h"

#include "base/memory.h"
#include "kernel/int8.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <math.h>

#define AVX2 __attribute__((target("avx2,fma")))

enum { LANES = 8, VECTORS = INT8_STRIP / LANES, TILE_ROWS = 6, BLOCK_BYTES = 200 << 10 /* of A */ };
/* A few rows wait for memory, which gives more to several streams than to one. */
enum { WIDE_STRIPS = 4, WIDE_COLS = WIDE_STRIPS * INT8_STRIP };

/* The two sums of squares, and the largest sum of two sizes that are multiplied together, give the step. */
AVX2 INLINED float step_of(__m256 first, __m256 second, __m256 pairs)
{
	const __m256 both = _mm256_hadd_ps(first, second);
	__m128 squares = _mm256_castps256_ps128(both) + _mm256_extractf128_ps(both, 1);
	__m128 top = _mm_max_ps(_mm256_castps256_ps128(pairs), _mm256_extractf128_ps(pairs, 1));

	squares = _mm_hadd_ps(squares, squares);
	top = _mm_max_ps(top, _mm_movehl_ps(top, top));
	const float length = sqrtf(int8_larger(squares[0], squares[1]) + INT8_UNSEEN);

	return int8_larger(length * (1.f / INT8_LENGTH), MAX(top[0], top[1]) * (1.f / INT8_MAX));
}

/* The Hadamard transform across the lanes of a vector. */
AVX2 INLINED __m256 rotate_lanes(__m256 v)
{
	v = v * _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1) + _mm256_permute_ps(v, _MM_SHUFFLE(2, 3, 0, 1));
	v = v * _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1) + _mm256_permute_ps(v, _MM_SHUFFLE(1, 0, 3, 2));
	return v * _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1) + _mm256_permute2f128_ps(v, v, 1);
}

/* Sets `rotated` to a run of x, scaled and rotated, and returns its step. */
AVX2 INLINED float rotate_run(Lanes *restrict rotated, const float *x, const float *scales)
{
	const __m256 sign = _mm256_set1_ps(-0.f);
	__m256 squares[2] = {0}, pairs = {0};
	Lanes v[8];

	UNROLLED
	for (int i = 0; i < 8; i++)
		v[i] = rotate_lanes(((const Lanes *)x)[i] * ((const Lanes *)scales)[i]);
	int8_hadamard(v);
	UNROLLED
	for (int i = 0; i < 8; i++) {
		rotated[i] = v[i];
		squares[i / 4] += v[i] * v[i];
		if (i % 4 < 2)
			pairs = _mm256_max_ps(pairs, _mm256_andnot_ps(sign, v[i]) + _mm256_andnot_ps(sign, v[i + 2]));
	}
	return step_of(squares[0], squares[1], pairs);
}

AVX2 INLINED void round_run(RowRun *run, const Lanes *rotated)
{
	const __m256i order =
		_mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
	const float inverse = 1 / run->step;
	__m256i totals = {0};

	UNROLLED
	for (int part = 0; part < INT8_ITEMS / LANES; part++) {
		__m256i whole[4];

		UNROLLED
		for (int byte = 0; byte < 4; byte++)
			whole[byte] = _mm256_cvtps_epi32(rotated[2 * byte + part] * inverse);
		const __m256i items = _mm256_shuffle_epi8(_mm256_packs_epi16(_mm256_packs_epi32(whole[0], whole[1]),
		                                                             _mm256_packs_epi32(whole[2], whole[3])),
		                                          order);

		_mm256_storeu_si256((__m256i *)run->items + part, items);
		totals = _mm256_sub_epi16(totals, _mm256_maddubs_epi16(_mm256_set1_epi8(INT8_MIN), items));
	}
	__m128i start = _mm_add_epi16(_mm256_castsi256_si128(totals), _mm256_extracti128_si256(totals, 1));

	start = _mm_add_epi16(start, _mm_srli_si128(start, 8));
	run->start = (uint32_t)_mm_cvtsi128_si32(_mm_add_epi16(start, _mm_srli_si128(start, 4)));
}

/* A tile's runs lie together: the first run of each of its rows, then the second, and so on. Finding a step is a long
 * chain, so the rows of a tile find theirs side by side.
 */
AVX2 static void quantise_tile(RowRun *runs, Mat a, const float *scales)
{
	for (int k = 0; k < a.cols; k += INT8_RUN, runs += TILE_ROWS) {
		_Alignas(32) Lanes rotated[TILE_ROWS][INT8_RUN / LANES];

		for (int i = 0; i < a.rows; i++) {
			const float *x = mat_row(a, i) + k;
			float last[INT8_RUN];

			if (k + INT8_RUN > a.cols)
				x = memcpy(memset(last, 0, sizeof last), x, sizeof(float) * (size_t)(a.cols - k));
			runs[i].step = rotate_run(rotated[i], x, scales + k);
		}
		for (int i = 0; i < a.rows; i++)
			round_run(runs + i, rotated[i]);
	}
}

/* A product, of which `block` holds A in integers. */
typedef struct {
	Mat c, start, a;
	Int8Matrix b;
	RowRun *block;
} Product;

/* Later strips are fetched at WIDE_STRIPS places that lie `gap` apart, and then a step further on. */
typedef struct {
	uintptr_t at, step, gap;
} Prefetch;

/* A tile has `parts` rows and one strip; or if it is wide, one row and `parts` strips. Both are constants, which keeps
 * its sums in registers.
 */
AVX2 INLINED void add_run(Lanes totals[][VECTORS], const RowRun *a, const StripRun *b, int runs, Prefetch *ahead,
                          const int parts, const bool wide)
{
	__m256i sums[TILE_ROWS][VECTORS], row[VECTORS];

	UNROLLED
	for (int i = 0; i < parts; i++)
		sums[i][0] = sums[i][1] = _mm256_set1_epi32((int)a[wide ? 0 : i].start);
	PRAGMA(GCC unroll 16)
	for (int k = 0; k < INT8_ITEMS; k++) {
		if (!wide) {
			// NOLINTNEXTLINE(performance-no-int-to-ptr)
			__builtin_prefetch((const void *)(ahead->at + (uintptr_t)k % WIDE_STRIPS * ahead->gap), 0, 2);
			ahead->at += (k + 1) % WIDE_STRIPS ? 0 : ahead->step;
		}
		UNROLLED
		for (int i = 0; i < parts; i++) {
			UNROLLED
			for (int v = 0; v < VECTORS; v++)
				if (wide || i == 0)
					row[v] = _mm256_loadu_si256((const __m256i *)b[i * runs].items[k] + v);
			const __m256i item = _mm256_set1_epi32(a[wide ? 0 : i].items[k]);

			UNROLLED
			for (int v = 0; v < VECTORS; v++) {
				__m256i sum = _mm256_add_epi16(sums[i][v], _mm256_maddubs_epi16(row[v], item));

				/* Without this fence GCC loads all of A first, and runs out of registers. */
				__asm__ volatile("" : "+x"(sum));
				sums[i][v] = sum;
			}
		}
	}
	UNROLLED
	for (int i = 0; i < parts; i++) {
		UNROLLED
		for (int v = 0; v < VECTORS; v++)
			totals[i][v] += _mm256_cvtepi32_ps(_mm256_madd_epi16(sums[i][v], _mm256_set1_epi16(1))) *
			                ((const Lanes *)b[wide ? i * runs : 0].steps)[v] * a[wide ? 0 : i].step;
		__asm__ volatile("" : "+m"(totals[i][0]), "+m"(totals[i][1])); /* no register is free for them */
	}
}

AVX2 INLINED void add_exact_rows(Lanes totals[][VECTORS], const Product *p, int row, int col, const int parts,
                                 const bool wide)
{
	for (int e = 0; e < p->b.exact->count; e++) {
		const Lanes *values = (const Lanes *)(mat_row(p->b.exact_values, e) + col);

		UNROLLED
		for (int i = 0; i < parts; i++) {
			const float x = mat_row(p->a, wide ? row : row + i)[p->b.exact->rows[e]];

			UNROLLED
			for (int v = 0; v < VECTORS; v++)
				totals[i][v] += x * values[(wide ? i * VECTORS : 0) + v];
		}
	}
}

AVX2 INLINED void compute(const Product *p, int row, int col, Prefetch ahead, const int parts, const bool wide)
{
	static const float zeros[WIDE_COLS];
	const ptrdiff_t c_stride = wide ? INT8_STRIP : p->c.stride, start_stride = wide            ? INT8_STRIP
	                                                                           : p->start.data ? p->start.stride
	                                                                                           : 0;
	const int runs = p->b.runs, cols = p->c.cols - col;
	const RowRun *a = p->block + row * runs;
	const StripRun *b = p->b.strips + (ptrdiff_t)(col / INT8_STRIP) * runs;
	const float *start = p->start.data ? mat_row(p->start, row) + col : zeros;
	float *c = mat_row(p->c, row) + col;
	_Alignas(32) Lanes totals[TILE_ROWS][VECTORS];

	UNROLLED
	for (int i = 0; i < parts; i++) {
		__builtin_prefetch(c + i * c_stride);
		totals[i][0] = totals[i][1] = (Lanes){0};
	}
	add_exact_rows(totals, p, row, col, parts, wide);
	for (int run = 0; run < runs; run++)
		add_run(totals, a + run * TILE_ROWS, b + run, runs, &ahead, parts, wide);
	UNROLLED
	for (int i = 0; i < parts; i++, c += c_stride, start += start_stride)
		if (cols < INT8_STRIP)
			for (int j = 0; j < cols; j++)
				c[j] = start[j] + totals[i][j / LANES][j % LANES];
		else
			for (int v = 0; v < VECTORS; v++)
				((Lanes *)c)[v] = ((const Lanes *)start)[v] + totals[i][v];
}

AVX2 static void wide_tile(const Product *p, int col)
{
	compute(p, 0, col, (Prefetch){0}, WIDE_STRIPS, true);
}

AVX2 static void tile(const Product *p, int row, int col, Prefetch ahead)
{
	switch (p->c.rows - row) {
	case 1:
		compute(p, row, col, ahead, 1, false);
		break;
	case 2:
		compute(p, row, col, ahead, 2, false);
		break;
	case 3:
		compute(p, row, col, ahead, 3, false);
		break;
	case 4:
		compute(p, row, col, ahead, 4, false);
		break;
	case 5:
		compute(p, row, col, ahead, 5, false);
		break;
	default:
		compute(p, row, col, ahead, TILE_ROWS, false);
	}
}

/* Several tiles share out the fetching of the next strip. */
static void multiply_strip(const Product *p, int col)
{
	const int runs = p->b.runs, share = parts_of(runs * (int)sizeof(StripRun), parts_of(p->c.rows, TILE_ROWS));
	const uintptr_t gap = (uintptr_t)parts_of(share, MAX(1, runs * INT8_ITEMS));
	Prefetch ahead = {.at = (uintptr_t)(p->b.strips + (ptrdiff_t)(col / INT8_STRIP + 1) * runs),
	                  .step = WIDE_STRIPS * gap,
	                  .gap = gap};

	for (int i = 0; i < p->c.rows; i += TILE_ROWS, ahead.at += (uintptr_t)share)
		tile(p, i, col, ahead);
}

/* A single tile, on its way through WIDE_STRIPS strips, fetches as many later ones side by side. */
static void multiply_strips(const Product *p, int col, bool is_last)
{
	const uintptr_t strip = (uintptr_t)p->b.runs * sizeof(StripRun);
	Prefetch ahead = {.at = (uintptr_t)p->b.strips +
	                        (uintptr_t)(col / INT8_STRIP + (is_last ? 0 : WIDE_STRIPS)) * strip,
	                  .step = sizeof(StripRun) / INT8_ITEMS,
	                  .gap = strip};

	for (int i = 0; i < WIDE_STRIPS; i++, ahead.at += strip / WIDE_STRIPS)
		tile(p, 0, col + i * INT8_STRIP, ahead);
}

static void multiply_block(const Product *p, Interval cols)
{
	int col = cols.from;

	for (int i = 0; i < p->a.rows; i += TILE_ROWS)
		quantise_tile(p->block + i * p->b.runs, mat_rows(p->a, i, MIN(TILE_ROWS, p->a.rows - i)), p->b.scales);
	for (; p->c.rows <= TILE_ROWS && col + WIDE_COLS <= cols.to; col += WIDE_COLS)
		if (p->c.rows == 1)
			wide_tile(p, col);
		else
			multiply_strips(p, col, col + WIDE_COLS >= cols.to);
	for (; col < cols.to; col += INT8_STRIP)
		multiply_strip(p, col);
}

void int8_multiply(Mat c, Mat start, Mat a, Packed b, Interval cols)
{
	Product p = {.b = int8_matrix(b)};
	const int tile_runs = TILE_ROWS * MAX(1, p.b.runs), tiles = parts_of(a.rows, TILE_ROWS);
	const int most = MAX(1, BLOCK_BYTES / (int)sizeof(RowRun) / tile_runs);
	const int block_tiles = parts_of(tiles, parts_of(tiles, most)); /* blocks of like size */

	p.block = memory_resize(NULL, (size_t)block_tiles * (size_t)tile_runs, sizeof *p.block);
	for (int i = 0; i < a.rows; i += block_tiles * TILE_ROWS) {
		const int rows = MIN(block_tiles * TILE_ROWS, a.rows - i);

		p.c = mat_rows(c, i, rows);
		p.start = mat_rows(start, i, rows);
		p.a = mat_rows(a, i, rows);
		multiply_block(&p, cols);
	}
	free(p.block);
}
#else
void int8_multiply(Mat c, Mat start, Mat a, Packed b, Interval cols)
{
	(void)c, (void)start, (void)a, (void)b, (void)cols;
	abort(); /* other processors take PATH_BLAS */
}
#endif
