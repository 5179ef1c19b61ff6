#include "metric/resample.h"

#include "base/random.h"

enum { GROUP_LINES = 8, WORD_LINES = 64, GROUPS = WORD_LINES / GROUP_LINES, BATCH_DRAWS = 4096 };
enum {
	POOL_DRAWS = 10000,  /* the most that the bootstrap makes from one pool */
	FEWEST_DRAWS = 3000, /* that a pool is sized for */
	FEW_GROUPS = 8,      /* adding this many to each draw costs less than doubling the groups again */
};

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

/* Below `bound`, from 32 random bits. Some results are likelier than others by one part in 2^32 / bound. */
static inline size_t random_index(Random *r, size_t bound)
{
	return (random_bits(r) >> 32) * bound >> 32;
}

/* Sums over random groups of lines, all groups of one size. Every line is in them equally often. */
typedef struct {
	size_t count, width;
	double *sums;    /* [count + 1, width]; the last is working space */
	uint32_t *order; /* a permutation of the groups */
} Pool;

/* Groups of one line each, with as many copies of the lines as make at least `fewest` groups. */
static Pool pool_of_lines(const Scorer *s, const Column *c, size_t fewest)
{
	const size_t lines = s->line_count, width = (size_t)c->meter.metric->sum_count;
	const size_t count = (fewest + lines - 1) / lines * lines;
	const Pool pool = {.count = count,
	                   .width = width,
	                   .sums = NEW(double, (count + 1) * width),
	                   .order = NEW(uint32_t, count)};

	for (size_t first = 0; first < count; first += lines)
		for (size_t line = 0; line < lines; line++)
			memcpy(pool.sums + (first + line) * width, scorer_row(s, line) + c->offset,
			       width * sizeof *pool.sums);
	return pool;
}

/* Doubles the groups' size: they are put in a random ring, and each is joined by the next. */
static void pool_double(const Pool *pool, Random *r)
{
	const size_t width = pool->width;
	uint32_t *order = pool->order;
	double *first = pool->sums + pool->count * width;

	for (uint32_t i = 0; i < pool->count; i++) {
		const size_t other = random_index(r, (size_t)i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	memcpy(first, pool->sums + order[0] * width, width * sizeof *first);
	for (size_t i = 0; i < pool->count; i++)
		row_add(pool->sums + order[i] * width, i + 1 < pool->count ? pool->sums + order[i + 1] * width : first,
		        width);
}

/* Adds `taken` random groups, with replacement, to each of the `draws` rows of `totals`. */
static void pool_draw(const Pool *pool, size_t taken, Random *r, size_t draws, double *totals)
{
	const double *rows[FEW_GROUPS];

	for (size_t draw = 0; taken && draw < draws; draw++) {
		for (size_t i = 0; i < taken; i++)
			rows[i] = pool->sums + random_index(r, pool->count) * pool->width;
		add_rows(totals + draw * pool->width, rows, taken, pool->width);
	}
}

/* Each doubling is off in the groups' variance by one part in the root of their number, and those errors add up. */
static size_t groups_needed(size_t lines, size_t draws)
{
	size_t groups = 1;

	for (; lines > FEW_GROUPS; lines /= 2)
		groups += MAX(draws, FEWEST_DRAWS) / 3;
	return groups;
}

/* Sets the column's value on each of `draws` resamplings. A sum of n random lines is a sum of n / 2 random pairs, and
 * of one more line if n is odd, and so on, so a draw takes time in step with log n. Draws share their groups, which
 * leaves a percentile about as uncertain as with two fifths fewer draws that share nothing.
 */
static void draw_with_replacement(const Scorer *s, const Column *c, Random r, size_t draws, double *values)
{
	const Pool pool = pool_of_lines(s, c, groups_needed(s->line_count, draws));
	double *totals = NEW(double, draws *pool.width);
	size_t left = s->line_count;

	for (; left > FEW_GROUPS; left /= 2) {
		pool_draw(&pool, left % 2, &r, draws, totals);
		pool_double(&pool, &r);
	}
	pool_draw(&pool, left, &r, draws, totals);
	for (size_t draw = 0; draw < draws; draw++)
		values[draw] = c->meter.metric->value(c->meter.metric, totals + draw * pool.width);
	free(totals);
	free(pool.sums);
	free(pool.order);
}

/* Returns [columns, draws] values. A draw takes the same lines for every metric and system. */
static double *bootstrap(const Scorer *s, Resampling how)
{
	const size_t count = (size_t)how.count;
	double *values = NEW(double, s->columns.count *count);

	for (size_t c = 0; c < s->columns.count; c++)
		for (size_t first = 0; first < count; first += POOL_DRAWS)
			draw_with_replacement(s, &s->columns.at[c], random_keyed(how.seed, first),
			                      MIN(count - first, POOL_DRAWS), values + c * count + first);
	return values;
}

/* The value that has `rank` others below it, by Hoare's selection, which reorders them. */
static double ranked(double *values, size_t count, size_t rank)
{
	const ptrdiff_t wanted = (ptrdiff_t)rank;

	for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
		const double pivot = values[wanted];
		ptrdiff_t i = low, j = high;

		while (i <= j) {
			while (values[i] < pivot)
				i++;
			while (pivot < values[j])
				j--;
			if (i <= j) {
				const double kept = values[i];

				values[i++] = values[j];
				values[j--] = kept;
			}
		}
		low = j < wanted ? i : low;
		high = wanted < i ? j : high;
	}
	return values[rank];
}

Percentiles *resample_intervals(const Scorer *s, Resampling how)
{
	const size_t count = (size_t)how.count, tail = count / 40;
	Percentiles *intervals = NEW(Percentiles, s->columns.count);
	double *values = bootstrap(s, how);

	for (size_t c = 0; c < s->columns.count; c++) {
		double *own = values + c * count;

		intervals[c] = s->columns.at[c].meter.metric->order_bound
		                       ? (Percentiles){NAN, NAN}
		                       : (Percentiles){.low = ranked(own, count, tail),
		                                       .high = ranked(own, count, count - 1 - tail)};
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
