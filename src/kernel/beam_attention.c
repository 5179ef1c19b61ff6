#include "kernel/beam_attention.h"

#include "base/memory.h"
#include "kernel/cpu.h"
#include "kernel/rows.h"
#include "kernel/softmax.h"

enum { TILE_ROWS = 16, MOST_SHARING = 16 };

/* Some queries of one source. Its matrices hold only the columns of `heads` heads. */
typedef struct {
	Mat result, queries, keys, values;
	int heads;
} Task;

/* Runs one of attention's products on each tile of the rows in turn, while that is in the CPU's cache. */
static void by_tiles(Mat scores, Mat x, Mat rows, AttentionRanges s, bool reading)
{
	Interval ranges[MOST_SHARING];

	s.ranges = ranges;
	for (int from = 0; from < rows.rows; from += TILE_ROWS, scores.data += TILE_ROWS) {
		for (int i = 0; i < x.rows; i++)
			ranges[i] = (Interval){.from = from, .to = MIN(from + TILE_ROWS, rows.rows)};
		if (reading)
			attention_read(x, scores, rows, s);
		else
			attention_dot(scores, x, rows, s);
	}
}

static void run(Task task, float scale)
{
	const int count = task.queries.rows, cols = task.heads * task.keys.rows;
	const Mat scores = mat_of(NEW(float, (size_t)count *(size_t)cols + TILE_ROWS), count, cols);
	AttentionRanges s = {.heads = task.heads, .kv_heads = task.heads, .scale = scale};

	by_tiles(scores, task.queries, task.keys, s, false);
	mat_softmax(scores, scores, task.heads);
	mat_fill(task.result, 0);
	s.scale = 1;
	by_tiles(scores, task.result, task.values, s, true);
	free(scores.data);
}

void beam_attention(Mat result, Mat queries, const RowView *keys, const RowView *values, int heads, float scale)
{
	const int width = queries.cols / heads, part = parts_of(heads, omp_get_max_threads()) * width;
	ARRAY(Task) tasks = {0};

	for (int first = 0, end = 0; first < queries.rows; first = end) {
		while (end < MIN(queries.rows, first + MOST_SHARING) && keys[end].mat.data == keys[first].mat.data)
			end++;
		for (int i = 0; i < parts_of(queries.cols, part); i++) {
			const Mat own = columns_of(mat_rows(queries, first, end - first), i, part);

			ARRAY_PUSH(tasks, (Task){.result = columns_of(mat_rows(result, first, end - first), i, part),
			                         .queries = own,
			                         .keys = columns_of(keys[first].mat, i, part),
			                         .values = columns_of(values[first].mat, i, part),
			                         .heads = own.cols / width});
		}
	}
	PARALLEL_UNEVEN(i, (int)tasks.count, mat_size(queries) * (size_t)keys->mat.rows, run(tasks.at[i], scale));
	free(tasks.at);
}
