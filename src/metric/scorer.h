/* scorer.h: runs a list of metrics over the lines of one system's output.
 *
 * A row holds one line's sums for every metric, end to end. Memory does not grow with the number of lines unless rows
 * are kept or a metric remembers.
 */
#pragma once
#include "metric/metric.h"

typedef struct {
	Meter meter;
	size_t offset; /* of its sums in a row */
} Column;

typedef struct {
	ARRAY(Column) columns;
	Pair *pairs[TOKENIZE_COUNT]; /* NULL for a tokenization that no metric uses */
	size_t width;                /* of a row */
	size_t line_count;
	size_t fewest_refs, most_refs;
	bool keeps_rows;    /* on request, or for a metric that revises them */
	ARRAY(double) rows; /* every line's, or only the latest */
	double *total;      /* of the rows, once finished */
} Scorer;

Scorer *scorer_new(MetricList metrics, const MetricSettings *settings, bool keep_rows); /* borrows `settings` */
/* Returns NULL, or a metric that cannot score the line; then the scorer is of no more use. A line may be too long, or
 * have labels that do not pair off with those of one reference.
 */
const Metric *scorer_add(Scorer *s, const MetricInput *line);
void scorer_finish(Scorer *s); /* after the last line, of which there must be one */
/* Appends what a reader must know to compare the column's value with another: variant, settings and version. */
void scorer_describe(Scorer *s, size_t column, Buffer *signature);
void scorer_free(Scorer *s);

/* Unless rows are kept, `line` must be the latest. */
static inline double *scorer_row(const Scorer *s, size_t line)
{
	return s->rows.at + (s->keeps_rows ? line * s->width : 0);
}

/* Of a row that adds up any number of lines. */
static inline double column_value(const Column *c, const double *row)
{
	return c->meter.metric->value(c->meter.metric, row + c->offset);
}

static inline double column_line_value(const Column *c, const double *row)
{
	const Metric *metric = c->meter.metric;

	return metric->line_value ? metric->line_value(metric, row + c->offset) : column_value(c, row);
}

static inline void row_add(double *restrict total, const double *restrict row, size_t width)
{
	for (size_t i = 0; i < width; i++)
		total[i] += row[i];
}
