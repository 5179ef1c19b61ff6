#include "kernel/sparse_sum.h"

#include "kernel/cpu.h"

enum { SEGMENT_BYTES = SEGMENT_FLOATS * sizeof(float) };

static float *segment_of(SparseMat x, size_t segment)
{
	return x.values.data + segment * SEGMENT_FLOATS;
}

VECTORISED void collect_row(const SparseMat *parts, int count, int last, int row)
{
	const size_t each = (size_t)parts->values.cols / SEGMENT_FLOATS;

	for (size_t segment = (size_t)row * each; segment < (size_t)(row + 1) * each; segment++) {
		float sum[SEGMENT_FLOATS];
		bool any = false;

		for (int turn = 1; turn < count; turn++) {
			const SparseMat part = parts[(last + turn) % count];

			if (!part.used[segment])
				continue;
			if (any)
				vector_add(sum, 1, segment_of(part, segment), SEGMENT_FLOATS);
			else
				memcpy(sum, segment_of(part, segment), SEGMENT_BYTES);
			memset(segment_of(part, segment), 0, SEGMENT_BYTES);
			any = true;
		}
		if (any)
			vector_add(segment_of(parts[last], segment), 1, sum, SEGMENT_FLOATS);
	}
}

void sparse_collect(const SparseMat *parts, int count, int last, Stripes rows)
{
	PARALLEL_FOR(i, stripes_count(rows), mat_size(mat_stripes(parts->values, rows)),
	             collect_row(parts, count, last, rows.first + i * rows.step));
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

VECTORISED void add_segment(float *y, const float *x)
{
	vector_add(y, 1, x, SEGMENT_FLOATS);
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
