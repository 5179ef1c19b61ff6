/* attention.h: three products between queries and the rows that each may see.
 *
 * Query i sees the rows ranges[i], whose ends never fall as i rises. Columns are split evenly among the heads. A matrix
 * of scores has `width` = cols / heads places for each head: place j of query i belongs to row ranges[i].from + j.
 * Each product is the gradient of the other two.
 */
#pragma once
#include "kernel/mat.h"

/* Rows that lie in `mat`, or that are paged: then `mat` gives only their shape, and row j is at table[j] + column. */
typedef struct {
	Mat mat;
	float *const *table;
	int column;
} RowView;

static inline float *view_row(RowView v, int row)
{
	return v.table ? v.table[row] + v.column : mat_row(v.mat, row);
}

static inline RowView view_part(RowView v, int row, int rows, int col, int cols)
{
	return (RowView){mat_cols(mat_rows(v.mat, row, rows), col, cols), v.table ? v.table + row : NULL,
	                 v.column + col};
}

typedef struct {
	const Interval *ranges;
	int heads, kv_heads; /* of the queries and of the rows; neighbouring heads share a key-value head */
	float scale;
	const RowView *cached; /* if not NULL, the rows that each query sees; `rows` then gives only their shape */
} AttentionRanges;

RowView attention_seen(Mat rows, int query, int head, AttentionRanges s); /* the head's part of what the query sees */
void attention_dot(Mat scores, Mat queries, Mat rows,
                   AttentionRanges s); /* scores[i, j] += scale queries[i] . rows[j] */
void attention_read(Mat queries, Mat scores, Mat rows,
                    AttentionRanges s); /* queries[i] += scale scores[i, j] rows[j] */
void attention_spread(Mat rows, Mat scores, Mat queries,
                      AttentionRanges s);            /* rows[j] += scale scores[i, j] queries[i] */
void attention_clear(Mat scores, AttentionRanges s); /* 0 where a query sees a row, and minus infinity elsewhere */
