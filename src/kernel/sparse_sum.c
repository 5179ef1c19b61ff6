#include "kernel/sparse_sum.h"

#include "base/memory.h"
#include "kernel/cpu.h"

enum { SEGMENT_BYTES = SEGMENT_FLOATS * sizeof(float) };

static float *segment_of(SparseMat x, size_t segment)
{
	return x.values.data + segment * SEGMENT_FLOATS;
}

static int stripes_count(Stripes s)
{
	return s.first < s.end ? (s.end - s.first - 1) / s.step + 1 : 0;
}

VECTORISED void add_segment(float *y, const float *x)
{
	vector_add(y, 1, x, SEGMENT_FLOATS);
}

VECTORISED float segment_squares(const float *x)
{
	return vector_dot(x, x, SEGMENT_FLOATS);
}

static double collect_row(const SparseMat *parts, int count, int last, int row, SparseMat to)
{
	const size_t each = (size_t)to.values.cols / SEGMENT_FLOATS;
	double squares = 0;

	for (size_t segment = (size_t)row * each; segment < (size_t)(row + 1) * each; segment++) {
		_Alignas(64) float sum[SEGMENT_FLOATS];
		bool any = false;

		for (int turn = 1; turn <= count; turn++) {
			const SparseMat part = parts[(last + turn) % count];

			if (!part.used[segment])
				continue;
			if (any)
				add_segment(sum, segment_of(part, segment));
			else
				memcpy(sum, segment_of(part, segment), SEGMENT_BYTES);
			if (part.used != to.used)
				memset(segment_of(part, segment), 0, SEGMENT_BYTES);
			any = true;
		}
		if (any) {
			memcpy(segment_of(to, segment), sum, SEGMENT_BYTES);
			squares += segment_squares(sum);
		}
	}
	return squares;
}

double sparse_collect(const SparseMat *parts, int count, int last, Stripes rows, int share)
{
	const int taken = stripes_count(rows);
	double *squares = NEW(double, taken), sum = 0;

	PARALLEL_UNEVEN(i, taken, (size_t)taken * (size_t)parts->values.cols, {
		const int row = rows.first + i * rows.step;

		squares[i] = collect_row(parts, count, last, row, parts[row / share]);
	});
	for (int i = 0; i < taken; i++)
		sum += squares[i];
	free(squares);
	return sum;
}

/* Collecting a single part leaves it as it was. */
double sparse_squares(SparseMat x, Stripes rows)
{
	return sparse_collect(&x, 1, 0, rows, x.values.rows);
}

/* The marks take up whole floats, so that the segments after them are aligned. */
static size_t marks_size(int rows, int cols)
{
	return (size_t)parts_of(rows * (cols / SEGMENT_FLOATS), sizeof(float)) * sizeof(float);
}

size_t sparse_packed_limit(int rows, int cols)
{
	return marks_size(rows, cols) + (size_t)rows * (size_t)cols * sizeof(float);
}

size_t sparse_pack(void *message, SparseMat x, Stripes rows, bool clear)
{
	const size_t each = (size_t)x.values.cols / SEGMENT_FLOATS;
	size_t size = marks_size(stripes_count(rows), x.values.cols);
	uint8_t *mark = memset(message, 0, size);

	for (int row = rows.first; row < rows.end; row += rows.step)
		for (size_t segment = (size_t)row * each; segment < (size_t)(row + 1) * each; segment++) {
			*mark++ = x.used[segment];
			if (!x.used[segment])
				continue;
			memcpy((char *)message + size, segment_of(x, segment), SEGMENT_BYTES);
			size += SEGMENT_BYTES;
			if (clear)
				memset(segment_of(x, segment), 0, SEGMENT_BYTES);
		}
	return size;
}

void sparse_add_packed(SparseMat y, Stripes rows, const void *message)
{
	const size_t each = (size_t)y.values.cols / SEGMENT_FLOATS;
	const float *next = (const float *)message + marks_size(stripes_count(rows), y.values.cols) / sizeof(float);
	const uint8_t *mark = message;

	for (int row = rows.first; row < rows.end; row += rows.step)
		for (size_t segment = (size_t)row * each; segment < (size_t)(row + 1) * each; segment++)
			if (*mark++) {
				add_segment(segment_of(y, segment), next);
				y.used[segment] = true;
				next += SEGMENT_FLOATS;
			}
}
