/* attention.h: three products between queries and the rows that each may see.
 *
 * Query i sees the rows ranges[i], whose ends never fall as i rises. Columns are split evenly among the heads. A matrix
 * of scores has `width` = cols / heads places for each head: place j of query i belongs to row ranges[i].from + j.
 * Each product is the gradient of the other two.
 */
#pragma once
#include "kernel/mat.h"

typedef struct {
	const Interval *ranges;
	int heads;
	float scale;
	const Mat *apart; /* if not NULL, the rows that each query sees, wherever they lie; `rows` gives only their
	                     shape */
} AttentionRanges;

void attention_dot(Mat scores, Mat queries, Mat rows,
                   AttentionRanges s); /* scores[i, j] += scale queries[i] . rows[j] */
void attention_read(Mat queries, Mat scores, Mat rows,
                    AttentionRanges s); /* queries[i] += scale scores[i, j] rows[j]   */
void attention_spread(Mat rows, Mat scores, Mat queries,
                      AttentionRanges s);            /* rows[j] += scale scores[i, j] queries[i]   */
void attention_clear(Mat scores, AttentionRanges s); /* 0 in the places that a query sees, minus infinity in the rest */
