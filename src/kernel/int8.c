#include "kernel/int8.h"

#include <math.h>

#include "base/memory.h"
#include "kernel/softmax.h"
#include "kernel/transpose.h"

enum { PART_COLS = 8 * INT8_STRIP /* packed at once: a run of cache lines in each row of the source */ };
enum { EXTREME = 12 /* times the root mean square of the weights */ };

#define PRIOR_SHARE 0.3f   /* of an even share, which each column of a sample is taken to have beside its own */
#define DOMINANT_SHARE 0.1 /* of the squared length of some row of a sample */

size_t int8_packed_floats(Packed b)
{
	const size_t runs = (size_t)parts_of(packed_depth(b), INT8_RUN),
		     strips = (size_t)parts_of(packed_width(b), INT8_STRIP);

	return (sizeof(ExactRows) + strips * runs * sizeof(StripRun)) / sizeof(float) + runs * INT8_RUN +
	       strips * INT8_STRIP * INT8_EXACT_ROWS;
}

Int8Matrix int8_matrix(Packed b)
{
	const int strips = parts_of(packed_width(b), INT8_STRIP);
	Int8Matrix m = {.runs = parts_of(packed_depth(b), INT8_RUN), .exact = (ExactRows *)b.panels};

	m.scales = (float *)(m.exact + 1);
	m.strips = (StripRun *)(m.scales + m.runs * INT8_RUN);
	m.exact_values = mat_of((float *)(m.strips + (ptrdiff_t)strips * m.runs), INT8_EXACT_ROWS, strips * INT8_STRIP);
	return m;
}

INLINED void add_squares(float *restrict sums, float *restrict peaks, const float *x, int n)
{
	SIMD()
	for (int j = 0; j < n; j++) {
		sums[j] += x[j] * x[j];
		peaks[j] = MAX(peaks[j], x[j] * x[j]);
	}
}

/* These two find the sum of the squares, and the largest square, of a row of B or of each column of B'. */
VECTORISED void measure_row(float *sum, float *peak, const float *x, int n)
{
	enum { LANES = 32 };
	float sums[LANES] = {0}, peaks[LANES] = {0};

	for (; n >= LANES; n -= LANES, x += LANES)
		add_squares(sums, peaks, x, LANES);
	add_squares(sums, peaks, x, n);
	for (int j = 0; j < LANES; j++) {
		*sum += sums[j];
		*peak = MAX(*peak, peaks[j]);
	}
}

VECTORISED void measure_columns(float *restrict sums, float *restrict peaks, Mat x)
{
	for (int i = 0; i < x.rows; i++)
		add_squares(sums, peaks, mat_row(x, i), x.cols);
}

static void keep_exact(Int8Matrix m, Packed b, int row)
{
	float *values = mat_row(m.exact_values, m.exact->count);

	for (int j = 0; j < m.exact_values.cols; j++)
		values[j] = j >= packed_width(b) ? 0
		            : b.transposed       ? mat_row(b.source, j)[row]
		                                 : mat_row(b.source, row)[j];
	m.exact->rows[m.exact->count++] = row;
	m.scales[row] = 0;
}

/* Keeps exact the rows whose sizes are above the bound, largest first, while there is room. */
static void keep_largest(Int8Matrix m, Packed b, float *sizes, double bound)
{
	for (int e = 0; e < m.exact->count; e++)
		sizes[m.exact->rows[e]] = 0;
	while (packed_depth(b) && m.exact->count < INT8_EXACT_ROWS) {
		const int top = row_best(sizes, packed_depth(b));

		if (!(sizes[top] > bound))
			break;
		keep_exact(m, b, top);
		sizes[top] = 0;
	}
}

/* Finds each column's share in the squared length of a row of x, once the columns are multiplied by `scales`, if there
 * are any: its mean over the rows, and the largest.
 */
VECTORISED void measure_shares(float *restrict means, float *restrict peaks, Mat x, const float *scales)
{
	float *row = NEW(float, x.cols);

	memset(means, 0, sizeof(float) * (size_t)x.cols);
	memset(peaks, 0, sizeof(float) * (size_t)x.cols);
	for (int i = 0; i < x.rows; i++) {
		for (int k = 0; k < x.cols; k++)
			row[k] = mat_row(x, i)[k] * (scales ? scales[k] : 1);
		const float inverse = 1 / (vector_dot(row, row, x.cols) + INT8_UNSEEN);

		for (int k = 0; k < x.cols; k++) {
			means[k] += row[k] * row[k] * inverse / (float)x.rows;
			peaks[k] = MAX(peaks[k], row[k] * row[k] * inverse);
		}
	}
	free(row);
}

/* Every row of the sample counts alike, however long. A column that is small there may not be so in other texts. */
static void fit_to_sample(Int8Matrix m, Packed b, Mat sample)
{
	float *means = NEW(float, sample.cols), *peaks = NEW(float, sample.cols);

	measure_shares(means, peaks, sample, NULL);
	for (int k = 0; k < sample.cols; k++)
		m.scales[k] /= sqrtf(sqrtf(means[k] * (float)sample.cols + PRIOR_SHARE));
	measure_shares(means, peaks, sample, m.scales);
	keep_largest(m, b, peaks, DOMINANT_SHARE);
	free(means);
	free(peaks);
}

/* Sets the scales and the exact rows. */
static void treat_outliers(Int8Matrix m, Packed b, Mat sample)
{
	const int depth = packed_depth(b), part = column_part(depth);
	float *sums = memset(m.scales, 0, sizeof(float[INT8_RUN]) * (size_t)m.runs), *peaks = NEW(float, depth);
	double total = 0;

	if (b.transposed)
		PARALLEL_FOR(j, parts_of(depth, part), mat_size(b.source),
		             measure_columns(sums + j * part, peaks + j * part, columns_of(b.source, j, part)));
	else
		PARALLEL_FOR(k, depth, mat_size(b.source),
		             measure_row(sums + k, peaks + k, mat_row(b.source, k), b.source.cols));
	for (int k = 0; k < depth; k++) {
		total += sums[k];
		m.scales[k] = sqrtf(sqrtf(sums[k] + INT8_UNSEEN));
	}
	*m.exact = (ExactRows){0};
	if (sample.rows)
		fit_to_sample(m, b, sample);
	keep_largest(m, b, peaks, EXTREME * EXTREME * total / (double)mat_size(b.source));
	free(peaks);
}

/* The Hadamard transform of eight rows, `apart` vectors from each other, after each is multiplied by its factor. */
INLINED void rotate_eight(Lanes *x, int apart, const float *factors)
{
	Lanes v[8];

	UNROLLED
	for (int i = 0; i < 8; i++)
		v[i] = x[i * apart] * (factors ? factors[i] : 1);
	int8_hadamard(v);
	UNROLLED
	for (int i = 0; i < 8; i++)
		x[i * apart] = v[i];
}

/* Rotating both operands multiplies a product by INT8_RUN, which B takes back here. */
VECTORISED void quantise_run(StripRun *restrict run, float (*x)[INT8_STRIP], const float *scales)
{
	enum { VECTORS = INT8_STRIP / 8, HALF = INT8_RUN / 2 };
	float factors[INT8_RUN], inverses[INT8_STRIP];

	SIMD()
	for (int k = 0; k < INT8_RUN; k++)
		factors[k] = scales[k] == 0 ? 0 : 1.f / INT8_RUN / scales[k];
	for (int i = 0; i < 8 * VECTORS; i++)
		rotate_eight((Lanes *)x[i / VECTORS * 8] + i % VECTORS, VECTORS, factors + i / VECTORS * 8);
	for (int i = 0; i < 8 * VECTORS; i++)
		rotate_eight((Lanes *)x + i, 8 * VECTORS, NULL);
	SIMD()
	for (int j = 0; j < INT8_STRIP; j++) {
		float u = 0, v = 0, peak = 0;

		PRAGMA(GCC unroll 32)
		for (int k = 0; k < HALF; k++) {
			u += x[k][j] * x[k][j];
			v += x[HALF + k][j] * x[HALF + k][j];
			peak = int8_larger(peak, int8_larger(fabsf(x[k][j]), fabsf(x[HALF + k][j])));
		}
		run->steps[j] = int8_larger(sqrtf(int8_larger(u, v) + INT8_UNSEEN) / INT8_LENGTH, peak / INT8_MAX);
		inverses[j] = 1 / run->steps[j];
	}
	for (int item = 0; item < INT8_ITEMS; item++) {
		SIMD()
		for (int j = 0; j < INT8_STRIP; j++) {
			const float rounder = 0x1.8p23f + 128; /* adding it leaves the byte in the low bits */
			uint32_t bytes = 0;

			UNROLLED
			for (int byte = 0; byte < 4; byte++)
				bytes |= (bits_of_float(x[item + byte * INT8_ITEMS][j] * inverses[j] + rounder) &
				          UINT8_MAX)
				         << 8 * byte;
			run->items[item][j] = bytes;
		}
	}
}

static void pack_run(Int8Matrix m, Packed b, int row, int col)
{
	const int depth = MIN(INT8_RUN, packed_depth(b) - row), cols = MIN(INT8_STRIP, packed_width(b) - col);
	_Alignas(64) float x[INT8_RUN][INT8_STRIP];

	if (depth < INT8_RUN || cols < INT8_STRIP)
		memset(x, 0, sizeof x);
	if (b.transposed)
		block_transpose((Mat){x[0], depth, cols, INT8_STRIP},
		                mat_cols(mat_rows(b.source, col, cols), row, depth));
	for (int k = 0; !b.transposed && k < depth; k++) {
		const float *in = mat_row(b.source, row + k) + col;

		__builtin_prefetch(in + cols, 0, 2); /* for the next strip: rows lie too far apart to be foreseen */
		if (cols == INT8_STRIP)
			memcpy(x[k], in, sizeof x[k]);
		else
			memcpy(x[k], in, sizeof(float) * (size_t)cols);
	}
	quantise_run(m.strips + (ptrdiff_t)(col / INT8_STRIP) * m.runs + row / INT8_RUN, x, m.scales + row);
}

static void pack_part(Int8Matrix m, Packed b, int first, int cols)
{
	for (int row = 0; row < packed_depth(b); row += INT8_RUN)
		for (int col = first; col < MIN(first + cols, packed_width(b)); col += INT8_STRIP)
			pack_run(m, b, row, col);
}

void int8_pack_for(Packed b, Mat sample)
{
	const Int8Matrix m = int8_matrix(b);
	const int cols = b.transposed ? INT8_STRIP : PART_COLS;

	treat_outliers(m, b, sample);
	PARALLEL_FOR(part, parts_of(packed_width(b), cols), mat_size(b.source), pack_part(m, b, part * cols, cols));
}

void int8_pack(Packed b)
{
	int8_pack_for(b, (Mat){0});
}
