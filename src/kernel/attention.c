#include "kernel/attention.h"

#include <math.h>

#include "kernel/cpu.h"

enum { GROUP = 4 /* rows handled together, so that their sums run side by side */ };

VECTORISED void dot_rows(float *restrict scores, const float *restrict query, RowView rows, float scale)
{
	const int count = rows.mat.rows, cols = rows.mat.cols;
	int j = 0;

	for (; j + GROUP <= count; j += GROUP) {
		const float *w = view_row(rows, j), *x = view_row(rows, j + 1), *y = view_row(rows, j + 2),
			    *z = view_row(rows, j + 3);
		float a = 0, b = 0, c = 0, d = 0;

		SIMD(reduction(+ : a, b, c, d))
		for (int k = 0; k < cols; k++) {
			a += query[k] * w[k];
			b += query[k] * x[k];
			c += query[k] * y[k];
			d += query[k] * z[k];
		}
		scores[j] += scale * a;
		scores[j + 1] += scale * b;
		scores[j + 2] += scale * c;
		scores[j + 3] += scale * d;
	}
	for (; j < count; j++)
		scores[j] += scale * vector_dot(query, view_row(rows, j), cols);
}

/* The sums for PART columns stay in registers. */
VECTORISED void read_rows(float *restrict query, const float *restrict scores, RowView rows, float scale)
{
	typedef float Lanes __attribute__((vector_size(32), aligned(sizeof(float)), may_alias));
	enum { VECTORS = 4, PART = 8 * VECTORS };
	const int count = rows.mat.rows, cols = rows.mat.cols;
	int k = 0;

	for (; k + PART <= cols; k += PART) {
		Lanes sums[VECTORS] = {0};

		for (int j = 0; j < count; j++) {
			UNROLLED
			for (int v = 0; v < VECTORS; v++)
				sums[v] += scores[j] * ((const Lanes *)(view_row(rows, j) + k))[v];
		}
		UNROLLED
		for (int v = 0; v < VECTORS; v++)
			((Lanes *)(query + k))[v] += scale * sums[v];
	}
	for (int j = 0; k < cols && j < count; j++)
		vector_add(query + k, scale * scores[j], view_row(rows, j) + k, cols - k);
}

VECTORISED void spread_rows(Mat rows, const float *restrict scores, const float *restrict query, float scale)
{
	for (int j = 0; j < rows.rows; j++)
		vector_add(mat_row(rows, j), scale * scores[j], query, rows.cols);
}

/* One head's part of row i. */
static float *head_of(Mat m, int i, int head, AttentionRanges s)
{
	return mat_row(m, i) + head * (m.cols / s.heads);
}

RowView attention_seen(Mat rows, int query, int head, AttentionRanges s)
{
	const Interval range = s.ranges[query];
	const int width = rows.cols / s.kv_heads;

	return view_part(s.cached ? s.cached[query] : (RowView){.mat = rows}, s.cached ? 0 : range.from,
	                 range.to - range.from, head / (s.heads / s.kv_heads) * width, width);
}

static size_t work_of(Mat scores, Mat rows, AttentionRanges s)
{
	return mat_size(scores) * (size_t)(rows.cols / s.kv_heads);
}

static void dot_heads(Mat scores, Mat queries, Mat rows, AttentionRanges s, int i)
{
	for (int h = 0; h < s.heads; h++)
		dot_rows(head_of(scores, i, h, s), head_of(queries, i, h, s), attention_seen(rows, i, h, s), s.scale);
}

void attention_dot(Mat scores, Mat queries, Mat rows, AttentionRanges s)
{
	PARALLEL_FOR(i, scores.rows, work_of(scores, rows, s), dot_heads(scores, queries, rows, s, i));
}

static void read_heads(Mat queries, Mat scores, Mat rows, AttentionRanges s, int i)
{
	for (int h = 0; h < s.heads; h++)
		read_rows(head_of(queries, i, h, s), head_of(scores, i, h, s), attention_seen(rows, i, h, s), s.scale);
}

void attention_read(Mat queries, Mat scores, Mat rows, AttentionRanges s)
{
	if (queries.data)
		PARALLEL_FOR(i, scores.rows, work_of(scores, rows, s), read_heads(queries, scores, rows, s, i));
}

static bool starts_group(const Interval *ranges, int i)
{
	return i == 0 || ranges[i].from >= ranges[i - 1].to;
}

/* Queries whose ranges overlap form a group, which one thread takes: no two threads write the same row. */
static void spread_group(Mat rows, Mat scores, Mat queries, AttentionRanges s, int first)
{
	for (int i = first; i < scores.rows && starts_group(s.ranges, i) == (i == first); i++)
		for (int h = 0; h < s.heads; h++)
			spread_rows(attention_seen(rows, i, h, s).mat, head_of(scores, i, h, s),
			            head_of(queries, i, h, s), s.scale);
}

void attention_spread(Mat rows, Mat scores, Mat queries, AttentionRanges s)
{
	if (rows.data)
		PARALLEL_UNEVEN(i, scores.rows, work_of(scores, rows, s), spread_group(rows, scores, queries, s, i));
}

static void clear_heads(Mat scores, AttentionRanges s, int i)
{
	const int seen = s.ranges[i].to - s.ranges[i].from, width = scores.cols / s.heads;

	for (float *place = mat_row(scores, i); place < mat_row(scores, i) + scores.cols; place += width)
		for (int j = 0; j < width; j++)
			place[j] = j < seen ? 0 : -INFINITY;
}

void attention_clear(Mat scores, AttentionRanges s)
{
	PARALLEL_FOR(i, scores.rows, mat_size(scores), clear_heads(scores, s, i));
}
