#include "metric/resample.h"

#include "base/number.h"
#include "base/random.h"

enum { GROUP_LINES = 8, BATCH_DRAWS = 2048 };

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

/* Sets row k of `moves` to what the first system's sums gain, and the second's lose, when the lines of a group that the
 * bits of k name are swapped. One addition then deals a whole group.
 */
static void tabulate_swaps(const Scorer *a, const Scorer *b, size_t first_line, size_t lines, double *moves)
{
	for (size_t k = 1; k < (size_t)1 << lines; k++) {
		const size_t line = first_line + (size_t)__builtin_ctzll(k);
		const double *rest = moves + (k & (k - 1)) * a->width;

		for (size_t i = 0; i < a->width; i++)
			moves[k * a->width + i] = rest[i] + (scorer_row(b, line)[i] - scorer_row(a, line)[i]);
	}
}

/* Fills a row of `gains` for each of `draws` random deals of all the lines, from deal number `first` on. */
static void deal_lines(const Scorer *a, const Scorer *b, uint64_t seed, size_t first, size_t draws, double *gains)
{
	double *moves = NEW(double, a->width << GROUP_LINES);
	Random streams[BATCH_DRAWS];

	for (size_t draw = 0; draw < draws; draw++)
		streams[draw] = random_keyed(seed, first + draw);
	memset(gains, 0, draws * a->width * sizeof *gains);
	for (size_t line = 0; line < a->line_count; line += GROUP_LINES) {
		const size_t lines = MIN(a->line_count - line, GROUP_LINES);

		tabulate_swaps(a, b, line, lines, moves);
		for (size_t draw = 0; draw < draws; draw++) {
			size_t swapped = 0;

			for (size_t i = 0; i < lines; i++)
				swapped |= (random_bits(&streams[draw]) & 1) << i;
			row_add(gains + draw * a->width, moves + swapped * a->width, a->width);
		}
	}
	free(moves);
}

static double difference(const Column *c, const double *a, const double *b)
{
	return fabs(column_value(c, a) - column_value(c, b));
}

double *resample_p_values(const Scorer *a, const Scorer *b, Resampling how)
{
	const double rounding = 1e-12; /* a tie counts, whatever the order of its additions */
	const size_t count = (size_t)how.count, width = a->width;
	double *p = NEW(double, a->columns.count), *gains = NEW(double, BATCH_DRAWS *width);
	double *dealt_a = NEW(double, width), *dealt_b = NEW(double, width);

	for (size_t draw = 0; draw < count; draw++) {
		const double *gain = gains + draw % BATCH_DRAWS * width;

		if (draw % BATCH_DRAWS == 0)
			deal_lines(a, b, how.seed, draw, MIN(count - draw, BATCH_DRAWS), gains);
		for (size_t i = 0; i < width; i++) {
			dealt_a[i] = a->total[i] + gain[i];
			dealt_b[i] = b->total[i] - gain[i];
		}
		for (size_t c = 0; c < a->columns.count; c++)
			p[c] += difference(&a->columns.at[c], dealt_a, dealt_b) >=
			        difference(&a->columns.at[c], a->total, b->total) - rounding;
	}
	for (size_t c = 0; c < a->columns.count; c++) /* the deal that really happened is one more */
		p[c] = a->columns.at[c].meter.metric->order_bound ? NAN : (p[c] + 1) / (how.count + 1);
	free(gains);
	free(dealt_a);
	free(dealt_b);
	return p;
}
