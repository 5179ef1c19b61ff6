#include "metric/resample.h"

#include "base/number.h"
#include "base/random.h"

enum { GROUP_LINES = 8, WORD_LINES = 64, GROUPS = WORD_LINES / GROUP_LINES, BATCH_DRAWS = 4096, BATCH_ROWS = 256 };

static const double rounding = 1e-12; /* a tie counts, whatever the order of its additions */

/* Adds `span` sums, from number `first` on, of each of the rows to `total`. A constant span keeps them in registers. */
__attribute__((always_inline)) static inline void add_span(double *total, const double *const *rows, size_t count,
                                                           size_t first, size_t span)
{
	double sums[8] = {0};

	for (size_t r = 0; r < count; r++) {
#pragma GCC unroll 8
		for (size_t i = 0; i < span; i++)
			sums[i] += rows[r][first + i];
	}
	row_add(total + first, sums, span);
}

__attribute__((always_inline)) static inline void add_rows(double *total, const double *const *rows, size_t count,
                                                           size_t width)
{
	size_t first = 0;

	for (; first + 8 <= width; first += 8)
		add_span(total, rows, count, first, 8);
	for (; first + 2 <= width; first += 2)
		add_span(total, rows, count, first, 2);
	if (first < width)
		add_span(total, rows, count, first, 1);
}

/* Each random word picks two lines. Some are likelier than others by one part in 2^32 / lines, which no draw can show.
 */
static void draw_with_replacement(const Scorer *s, Random random, double *total)
{
	const size_t lines = s->line_count, width = s->width;
	const double *rows[BATCH_ROWS];

	memset(total, 0, width * sizeof *total);
	for (size_t drawn = 0; drawn < lines; drawn += BATCH_ROWS) {
		const size_t count = MIN(lines - drawn, (size_t)BATCH_ROWS);

		for (size_t i = 0; i < count; i += 2) {
			const uint64_t bits = random_bits(&random);

			rows[i] = s->rows.at + ((bits >> 32) * lines >> 32) * width;
			rows[i + 1] = s->rows.at + ((bits & UINT32_MAX) * lines >> 32) * width;
		}
		add_rows(total, rows, count, width);
	}
}

/* Returns [columns, draws] values. A draw takes the same lines from every system. */
static double *bootstrap(const Scorer *s, Resampling how)
{
	const size_t count = (size_t)how.count;
	double *total = NEW(double, s->width), *values = NEW(double, s->columns.count *count);

	for (size_t draw = 0; draw < count; draw++) {
		draw_with_replacement(s, random_keyed(how.seed, draw), total);
		for (size_t c = 0; c < s->columns.count; c++)
			values[c * count + draw] = column_value(&s->columns.at[c], total);
	}
	free(total);
	return values;
}

Percentiles *resample_intervals(const Scorer *s, Resampling how)
{
	const size_t count = (size_t)how.count, tail = count / 40;
	Percentiles *intervals = NEW(Percentiles, s->columns.count);
	double *values = bootstrap(s, how);

	for (size_t c = 0; c < s->columns.count; c++) {
		double *own = values + c * count;

		numbers_sort(own, count);
		intervals[c] = s->columns.at[c].meter.metric->order_bound
		                       ? (Percentiles){NAN, NAN}
		                       : (Percentiles){own[tail], own[count - 1 - tail]};
	}
	free(values);
	return intervals;
}

static double difference(const Column *c, const double *a, const double *b)
{
	return fabs(column_value(c, a) - column_value(c, b));
}

/* From the number of draws in which the systems differ as much as they really do. What really happened is one more. */
static double p_value(const Column *c, double draws_as_far, Resampling how)
{
	return c->meter.metric->order_bound ? NAN : (draws_as_far + 1) / (how.count + 1);
}

double *resample_bootstrap_p_values(const Scorer *a, const Scorer *b, Resampling how)
{
	const size_t count = (size_t)how.count;
	double *p = NEW(double, a->columns.count), *of_a = bootstrap(a, how), *of_b = bootstrap(b, how);

	for (size_t c = 0; c < a->columns.count; c++) {
		const double real = difference(&a->columns.at[c], a->total, b->total);
		double mean = 0, as_far = 0;

		for (size_t i = c * count; i < (c + 1) * count; i++)
			mean += fabs(of_a[i] - of_b[i]) / how.count;
		for (size_t i = c * count; i < (c + 1) * count; i++)
			as_far += fabs(of_a[i] - of_b[i]) - mean >= real - rounding;
		p[c] = p_value(&a->columns.at[c], as_far, how);
	}
	free(of_a);
	free(of_b);
	return p;
}

/* Sets row k of `moves` to what the first system's sums gain, and the second's lose, when the lines of a group that the
 * bits of k name are swapped. One addition then deals a whole group. Lines past the last change nothing.
 */
static void tabulate_swaps(const Scorer *a, const Scorer *b, size_t first_line, double *moves)
{
	const size_t width = a->width;

	for (size_t bit = 0, line = first_line; bit < GROUP_LINES; bit++, line++) {
		double *alone = moves + (width << bit);

		for (size_t i = 0; i < width; i++)
			alone[i] = line < a->line_count ? scorer_row(b, line)[i] - scorer_row(a, line)[i] : 0;
		for (size_t k = 1; k < (size_t)1 << bit; k++)
			for (size_t i = 0; i < width; i++)
				alone[k * width + i] = moves[k * width + i] + alone[i];
	}
}

/* Fills a row of `gains` for each of `draws` random deals of all the lines, from deal number `first` on. */
static void deal_lines(const Scorer *a, const Scorer *b, uint64_t seed, size_t first, size_t draws, double *gains)
{
	const size_t width = a->width, table_size = width << GROUP_LINES;
	double *moves = NEW(double, GROUPS *table_size);
	Random streams[BATCH_DRAWS];

	for (size_t draw = 0; draw < draws; draw++)
		streams[draw] = random_keyed(seed, first + draw);
	memset(gains, 0, draws * width * sizeof *gains);
	for (size_t line = 0; line < a->line_count; line += WORD_LINES) {
		for (size_t group = 0; group < GROUPS; group++)
			tabulate_swaps(a, b, line + group * GROUP_LINES, moves + group * table_size);
		for (size_t draw = 0; draw < draws; draw++) {
			const uint64_t swapped = random_bits(&streams[draw]);
			const double *rows[GROUPS];

#pragma GCC unroll 8
			for (size_t group = 0; group < GROUPS; group++)
				rows[group] =
					moves + group * table_size + (uint8_t)(swapped >> group * GROUP_LINES) * width;
			add_rows(gains + draw * width, rows, GROUPS, width);
		}
	}
	free(moves);
}

double *resample_p_values(const Scorer *a, const Scorer *b, Resampling how)
{
	const size_t count = (size_t)how.count, width = a->width, columns = a->columns.count;
	double *p = NEW(double, columns), *real = NEW(double, columns), *gains = NEW(double, BATCH_DRAWS *width);
	double *dealt_a = NEW(double, width), *dealt_b = NEW(double, width);

	for (size_t c = 0; c < columns; c++)
		real[c] = difference(&a->columns.at[c], a->total, b->total);
	for (size_t draw = 0; draw < count; draw++) {
		const double *gain = gains + draw % BATCH_DRAWS * width;

		if (draw % BATCH_DRAWS == 0)
			deal_lines(a, b, how.seed, draw, MIN(count - draw, BATCH_DRAWS), gains);
		for (size_t i = 0; i < width; i++) {
			dealt_a[i] = a->total[i] + gain[i];
			dealt_b[i] = b->total[i] - gain[i];
		}
		for (size_t c = 0; c < columns; c++)
			p[c] += difference(&a->columns.at[c], dealt_a, dealt_b) >= real[c] - rounding;
	}
	for (size_t c = 0; c < columns; c++)
		p[c] = p_value(&a->columns.at[c], p[c], how);
	free(real);
	free(gains);
	free(dealt_a);
	free(dealt_b);
	return p;
}
