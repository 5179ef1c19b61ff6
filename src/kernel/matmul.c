/* For 32 and 16 bits, Goto and van de Geijn's blocking (2008): a strip of a panel of B stays in the first cache while a
 * block of A passes over it from the second. Every element of C is summed in one order, so a row's result depends
 * neither on the other rows nor on the number of threads. Processors without a tile function hand the same parts to
 * OpenBLAS.
 */
#include "kernel/matmul.h"

#include <assert.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/memory.h"
#include "kernel/blas.h"
#include "kernel/int8_matmul.h"
#include "kernel/panels.h"
#include "kernel/quantise.h"

enum { TILE_ROWS = 6, BLOCK_ROWS = QUANTISED_COLS, STRIP_ROWS = 8 * TILE_ROWS /* of A' in integers */ };
enum { MULTIPLICATIONS_PER_FLOAT = 16 /* in the time that other kernels take for one */ };

typedef int32_t Item __attribute__((may_alias)); /* a float's bits, or a pair of 16-bit integers */

/* A single row waits for memory, which gives more to several streams than to one. */
enum { WIDE_TILE = 0, WIDE_STRIPS = 4 };

/* C = start + A B, for up to TILE_ROWS rows and one strip of B. With WIDE_TILE for `rows`, it is for one row and
 * WIDE_STRIPS strips, and the strides of C and `start` lead from one strip's columns to the next's.
 */
typedef struct {
	Precision precision;
	int rows, depth; /* in items */
	const float *a, *a_steps, *b, *start;
	float *c;
	uintptr_t ahead, ahead_step; /* its share of the next strip of B, to be fetched a step at a time */
	ptrdiff_t strip, a_row_stride, a_depth_stride, start_stride, c_stride;
} Tile;

#ifdef __x86_64__
/* With intrinsics, GCC adds into another register and moves the sum back, which takes a quarter of the loop's slots. It
 * also loads all of A first, and runs out of registers, unless the order is fixed.
 */
#define ADD_INTO(sum, instruction, a, b) __asm__ volatile(#instruction " %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))

#define TILE(name) name##_avx2
#define TILE_TARGET "avx2,fma"
#define LANES 8
#define VECTORS 2
#define ADD_PAIRS(sum, a, b)                                                                                           \
	__asm__ volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(_mm256_madd_epi16((__m256i)(a), (__m256i)(b))))
#include "kernel/tile.h"

#define TILE(name) name##_avx512
#define TILE_TARGET "avx512f,avx512bw,avx512vnni"
#define LANES 16
#define VECTORS 4
#define ADD_PAIRS(sum, a, b) ADD_INTO(sum, vpdpwssd, a, b)
#include "kernel/tile.h"
#endif

static void (*const tiles[PATH_AVX512 + 1])(const Tile *) = {
	[PATH_BLAS] = NULL,
#ifdef __x86_64__
	[PATH_AVX2] = tile_avx2,
	[PATH_AVX512] = tile_avx512,
#endif
};

static const float zeros[MAX_PANEL];

typedef struct {
	Mat c, a;
	bool a_transposed;
	Packed b;
	Mat start; /* C itself, a bias with stride 0, or absent */
} Product;

/* A tile that the right edge of C cuts is computed aside. */
static void edge_tile(Tile t, int cols)
{
	float aside[TILE_ROWS][MAX_PANEL] = {0};
	const Mat c = {t.c, t.rows, cols, t.c_stride};

	for (int i = 0; i < t.rows; i++)
		memcpy(aside[i], t.start + i * t.start_stride, sizeof(float) * (size_t)cols);
	t.start = t.c = aside[0];
	t.start_stride = t.c_stride = MAX_PANEL;
	tiles[product_path](&t);
	for (int i = 0; i < t.rows; i++)
		memcpy(mat_row(c, i), aside[i], sizeof(float) * (size_t)cols);
}

/* Columns of A lie far apart, so a block of A' is copied first, tile after tile. */
static void gather_tiles(float *restrict block, Mat a)
{
	for (int k = 0; k < a.rows; k++, block += TILE_ROWS) {
		const float *in = mat_row(a, k);
		float *out = block;
		int i = 0;

		for (; i + TILE_ROWS <= a.cols; i += TILE_ROWS, out += TILE_ROWS * a.rows)
			memcpy(out, in + i, sizeof(float[TILE_ROWS]));
		for (; i < a.cols; i++)
			*out++ = in[i];
	}
}

/* A block of A in the form that tiles read. */
typedef struct {
	float room[BLOCK_ROWS * BLOCK_DEPTH], steps[BLOCK_ROWS];
	const float *tiles[BLOCK_ROWS / TILE_ROWS], *tile_steps[BLOCK_ROWS / TILE_ROWS];
} Block;

/* Also sets the tile's depth and its strides in A. */
static void prepare_rows(Block *block, Tile *t, Mat a)
{
	if (t->precision != PRECISION_32) {
		const Mat pairs = mat_of(block->room, a.rows, parts_of(a.cols, 2));

		quantise_rows(pairs, block->steps, a);
		a = pairs;
	}
	t->depth = a.cols;
	t->a_row_stride = a.stride;
	t->a_depth_stride = 1;
	for (int i = 0; i < a.rows; i += TILE_ROWS) {
		block->tiles[i / TILE_ROWS] = mat_row(a, i);
		block->tile_steps[i / TILE_ROWS] = block->steps + i;
	}
}

static void prepare_columns(Block *block, Tile *t, Mat a)
{
	const bool floats = t->precision == PRECISION_32;
	const int depth = floats ? a.rows : parts_of(a.rows, 2), cols = floats ? TILE_ROWS : STRIP_ROWS;
	const Strips strips = {block->room, cols, (depth + !floats) * cols};

	if (floats)
		gather_tiles(block->room, a);
	else
		quantise_columns(strips, a);
	t->depth = depth;
	t->a_row_stride = 1;
	t->a_depth_stride = cols;
	for (int i = 0; i < a.cols; i += TILE_ROWS) {
		block->tiles[i / TILE_ROWS] = strips_at(strips, !floats, i);
		block->tile_steps[i / TILE_ROWS] = strips_at(strips, 0, i);
	}
}

/* The columns of one row from `first` on, as far as wide tiles go. Returns the next column. */
static int multiply_wide(Tile *t, const Block *block, Mat c, Mat start, int first, int end)
{
	const int panel = panel_cols();
	Tile wide = *t;

	wide.rows = WIDE_TILE;
	wide.a = block->tiles[0];
	wide.a_steps = block->tile_steps[0];
	wide.c_stride = panel;
	wide.start_stride = start.data ? panel : 0;
	for (; first + WIDE_STRIPS * panel <= end; first += WIDE_STRIPS * panel, wide.b += WIDE_STRIPS * t->strip) {
		wide.start = start.data ? start.data + first : zeros;
		wide.c = c.data + first;
		tiles[product_path](&wide);
	}
	t->b = wide.b;
	return first;
}

static void multiply_block(const Product *p, Interval rows, Interval cols, Interval depth)
{
	const int panel = panel_cols(), count = rows.to - rows.from, deep = depth.to - depth.from;
	const ptrdiff_t strip = strip_floats(p->b.precision, deep);
	const Mat start = mat_rows(depth.from ? p->c : p->start, rows.from, count),
		  c = mat_rows(p->c, rows.from, count);
	Tile t = {.precision = p->b.precision,
	          .b = strip_at(p->b, depth.from, cols.from),
	          .strip = strip,
	          .start_stride = start.data ? start.stride : 0,
	          .c_stride = c.stride};
	_Alignas(64) Block block;

	if (p->a_transposed)
		prepare_columns(&block, &t, mat_cols(mat_rows(p->a, depth.from, deep), rows.from, count));
	else
		prepare_rows(&block, &t, mat_cols(mat_rows(p->a, rows.from, count), depth.from, deep));
	const size_t fetched = sizeof(float) * (size_t)strip / (size_t)parts_of(count, TILE_ROWS);

	t.ahead_step = (size_t)parts_of((int)fetched, MAX(1, t.depth));
	if (count == 1)
		cols.from = multiply_wide(&t, &block, c, start, cols.from, cols.to);
	for (int j = cols.from; j < cols.to; j += panel, t.b += strip)
		for (int i = 0, tile = 0; i < count; i += TILE_ROWS, tile++) {
			t.rows = MIN(TILE_ROWS, count - i);
			t.ahead = (uintptr_t)(t.b + strip) + fetched * (size_t)tile;
			t.a = block.tiles[tile];
			t.a_steps = block.tile_steps[tile];
			t.start = start.data ? mat_row(start, i) + j : zeros;
			t.c = mat_row(c, i) + j;
			if (j + panel <= cols.to)
				tiles[product_path](&t);
			else
				edge_tile(t, cols.to - j);
		}
}

static void multiply_by_tiles(const Product *p, Interval rows, Interval cols)
{
	const int depth = packed_depth(p->b), count = parts_of(rows.to - rows.from, TILE_ROWS);
	const int step = parts_of(count, parts_of(count, BLOCK_ROWS / TILE_ROWS)) * TILE_ROWS; /* blocks of like size */

	for (int i = rows.from; i < rows.to; i += step)
		for (int k = 0; k == 0 || k < depth; k += BLOCK_DEPTH)
			multiply_block(p, (Interval){i, MIN(rows.to, i + step)}, cols,
			               (Interval){k, MIN(depth, k + BLOCK_DEPTH)});
}

static void multiply_by_blas(const Product *p, Interval rows, Interval cols)
{
	const int m = rows.to - rows.from, n = cols.to - cols.from;
	const Mat a = p->a_transposed ? mat_cols(p->a, rows.from, m) : mat_rows(p->a, rows.from, m);
	const Mat b = p->b.transposed ? mat_rows(p->b.source, cols.from, n) : mat_cols(p->b.source, cols.from, n);

	for (int i = rows.from; p->start.data && p->start.data != p->c.data && i < rows.to; i++)
		memcpy(mat_row(p->c, i) + cols.from, p->start.data + cols.from, sizeof(float) * (size_t)n);
	blas_multiply(mat_cols(mat_rows(p->c, rows.from, m), cols.from, n), p->start.data, a, p->a_transposed, b,
	              p->b.transposed);
}

/* Part `part` of `parts` of 0..total, cut at multiples of `unit`. */
static Interval share(int total, int unit, int part, int parts)
{
	const long units = parts_of(total, unit);

	return (Interval){(int)(units * part / parts) * unit, MIN(total, (int)(units * (part + 1) / parts) * unit)};
}

/* Threads share out the rows where each then has a block's worth, as the row-wise kernels around a product do;
 * otherwise the columns, so that each reads only its own part of B.
 */
static void multiply_part(const Product *p, int part, int parts)
{
	Interval rows = {0, p->c.rows}, cols = {0, p->c.cols};

	if (p->c.rows >= MIN(p->c.cols, parts * BLOCK_ROWS / 2))
		rows = share(p->c.rows, TILE_ROWS, part, parts);
	else
		cols = share(p->c.cols, panel_cols(), part, parts);
	const int count = rows.to - rows.from;

	if (count <= 0 || cols.from >= cols.to)
		return;
	if (product_path == PATH_BLAS)
		multiply_by_blas(p, rows, cols);
	else if (p->b.precision == PRECISION_8)
		int8_multiply(mat_rows(p->c, rows.from, count), mat_rows(p->start, rows.from, count),
		              mat_rows(p->a, rows.from, count), p->b, cols);
	else
		multiply_by_tiles(p, rows, cols);
}

static void multiply(const Product *p)
{
	const size_t work = mat_size(p->c) * (size_t)packed_depth(p->b) / MULTIPLICATIONS_PER_FLOAT;
	const int parts = threads_repay(work) ? omp_get_max_threads() : 1;

	PARALLEL_FOR(part, parts, work, multiply_part(p, part, parts));
}

void matmul_bias(Mat c, Mat a, Packed b, const float *bias)
{
	multiply(&(Product){c, a, false, b, {(float *)bias, c.rows, c.cols, 0}});
}

void matmul_add(Mat c, Mat a, Packed b)
{
	multiply(&(Product){c, a, false, b, c});
}

void matmul_add_tn(Mat c, Mat a, Packed b)
{
	assert(b.precision != PRECISION_8);
	multiply(&(Product){c, a, true, b, c});
}
