#include "metric/resample.h"

#include "base/number.h"
#include "base/random.h"

static void draw_with_replacement(const Scorer *s, Random random, double *total)
{
	memset(total, 0, s->width * sizeof *total);
	for (size_t i = 0; i < s->line_count; i++)
		row_add(total, scorer_row(s, random_below(&random, s->line_count)), s->width);
}

Percentiles *resample_intervals(const Scorer *s, Resampling how)
{
	const size_t count = (size_t)how.count, tail = count / 40;
	Percentiles *intervals = NEW(Percentiles, s->columns.count);
	double *total = NEW(double, s->width), *values = NEW(double, s->columns.count *count);

	for (size_t draw = 0; draw < count; draw++) {
		draw_with_replacement(s, random_keyed(how.seed, draw), total);
		for (size_t c = 0; c < s->columns.count; c++)
			values[c * count + draw] = column_value(&s->columns.at[c], total);
	}
	for (size_t c = 0; c < s->columns.count; c++) {
		double *own = values + c * count;

		numbers_sort(own, count);
		intervals[c] = s->columns.at[c].meter.metric->order_bound
		                       ? (Percentiles){NAN, NAN}
		                       : (Percentiles){own[tail], own[count - 1 - tail]};
	}
	free(total);
	free(values);
	return intervals;
}

/* `totals` holds two rows. */
static void deal_lines(const Scorer *a, const Scorer *b, Random random, double *totals)
{
	memset(totals, 0, 2 * a->width * sizeof *totals);
	for (size_t line = 0; line < a->line_count; line++) {
		const size_t side = random_bits(&random) & 1;

		row_add(totals + side * a->width, scorer_row(a, line), a->width);
		row_add(totals + (1 - side) * a->width, scorer_row(b, line), a->width);
	}
}

static double difference(const Column *c, const double *a, const double *b)
{
	return fabs(column_value(c, a) - column_value(c, b));
}

double *resample_p_values(const Scorer *a, const Scorer *b, Resampling how)
{
	const double rounding = 1e-12; /* a tie counts, whatever the order of its additions */
	double *p = NEW(double, a->columns.count), *totals = NEW(double, 2 * a->width);

	for (int draw = 0; draw < how.count; draw++) {
		deal_lines(a, b, random_keyed(how.seed, (uint64_t)draw), totals);
		for (size_t c = 0; c < a->columns.count; c++)
			p[c] += difference(&a->columns.at[c], totals, totals + a->width) >=
			        difference(&a->columns.at[c], a->total, b->total) - rounding;
	}
	for (size_t c = 0; c < a->columns.count; c++) /* the deal that really happened is one more */
		p[c] = a->columns.at[c].meter.metric->order_bound ? NAN : (p[c] + 1) / (how.count + 1);
	free(totals);
	return p;
}
