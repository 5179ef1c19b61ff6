#include "search/stopping.h"

#include <math.h>

enum { MAX_STAGES = 200, CHECKPOINT_GROWTH = 8 }; /* checkpoints are an eighth apart, so 200 outlast any curve */
#define MARGIN 1.5                                /* standard deviations by which a forecast must miss the best loss */
#define EARLY_SHARE 0.3  /* of a run, before which a trial must also trail by all that the leader ever gained */
#define PRIOR_MISS 0.7   /* until curves have been seen to differ, they may do so by this share of the leader's fall */
#define OUTLIER_GAPS 3.0 /* a curve this many median gaps from the leader's has half the weight */

/* A regression of the loss at the next checkpoint on the loss at this one. */
typedef struct {
	size_t rows;            /* at this checkpoint */
	double from, to, slope; /* the line goes through (from, to) */
	double variance;        /* of its residuals */
} Stage;

/* How the curves of one report and budget go on. A stopped trial informs every stage that it got through. */
typedef struct {
	const Trial *leader; /* the best rival that ran to its end, or NULL */
	size_t horizon;      /* the most rows that such a rival had */
	size_t count;
	Stage stages[MAX_STAGES];
} Forecast;

static double lowest_after(const Curve *c, size_t rows)
{
	return c->lowest.at[MIN(rows, c->lowest.count) - 1];
}

/* Whether a trial's objective came from the same report and budget as this curve, and is known after `rows` rows. */
static bool is_rival(const Trial *t, const Curve *curve, size_t rows)
{
	return t->curve.report == curve->report && t->curve.rung == curve->rung && t->curve.lowest.count &&
	       (t->status == TRIAL_OK || (t->status == TRIAL_STOPPED && t->curve.lowest.count >= rows));
}

/* The rivals' gaps to the leader at two checkpoints. */
typedef struct {
	double x, y;
} Gap;

typedef ARRAY(Gap) Gaps;

static double median_gap(Gaps gaps)
{
	double *sizes = NEW(double, gaps.count);

	for (size_t i = 0; i < gaps.count; i++)
		sizes[i] = fabs(gaps.at[i].x);
	numbers_sort(sizes, gaps.count);
	const double median = sizes[gaps.count / 2];

	free(sizes);
	return median;
}

/* Weighted least squares, in which one trial's worth of prior says that a gap stays as it is. */
static Stage regress(Gaps gaps, double leader_fall)
{
	const double scale = OUTLIER_GAPS * fmax(median_gap(gaps), leader_fall);
	double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

	for (const Gap *g = gaps.at; g < gaps.at + gaps.count; g++) {
		const double w = scale > 0 ? 1 / (1 + pow(g->x / scale, 2)) : 1;

		n += w;
		x += w * g->x;
		y += w * g->y;
		xx += w * g->x * g->x;
		xy += w * g->x * g->y;
		yy += w * g->y * g->y;
	}
	xx -= x * x / n;
	xy -= x * y / n;
	yy -= y * y / n;
	const double slope = xx > 0 ? fmax((n * xy / xx + 1) / (n + 1), 0) : 1;
	const double squares = fmax(yy - 2 * slope * xy + slope * slope * xx, 0) + pow(PRIOR_MISS * leader_fall, 2);

	return (Stage){.from = x / n, .to = y / n, .slope = slope, .variance = squares / n};
}

static void add_stage(Forecast *f, size_t rows, size_t next, const Trial *finished, size_t count)
{
	const Curve *lead = &f->leader->curve;
	const double from = lowest_after(lead, rows), to = lowest_after(lead, next);
	Gaps gaps = {0};

	for (const Trial *t = finished; t < finished + count; t++) {
		if (!is_rival(t, lead, next))
			continue;
		const Gap gap = {.x = lowest_after(&t->curve, rows) - from, .y = lowest_after(&t->curve, next) - to};

		if (isfinite(gap.x) && isfinite(gap.y))
			ARRAY_PUSH(gaps, gap);
	}
	if (gaps.count) { /* there are none until the leader has a finite loss */
		Stage *s = &f->stages[f->count++];

		*s = regress(gaps, from - to);
		s->rows = rows;
		s->from += from;
		s->to += to;
	}
	free(gaps.at);
}

static void forecast_fit(Forecast *f, const Curve *curve, const Trial *finished, size_t count)
{
	f->leader = NULL;
	f->horizon = f->count = 0;
	for (const Trial *t = finished; t < finished + count; t++)
		if (t->status == TRIAL_OK && is_rival(t, curve, 0)) {
			f->horizon = MAX(f->horizon, t->curve.lowest.count);
			f->leader = !f->leader || t->loss < f->leader->loss ? t : f->leader;
		}
	for (size_t rows = 1, next; f->leader && rows < f->horizon; rows = next) {
		next = MIN(rows + 1 + rows / CHECKPOINT_GROWTH, f->horizon);
		add_stage(f, rows, next, finished, count);
	}
}

/* The loss at the horizon, from the curve's latest checkpoint; NaN if it has reached none. */
static double forecast_final(const Forecast *f, const Curve *curve, double *deviation)
{
	size_t passed = 0;
	double variance = 0;

	*deviation = 0;
	while (passed < f->count && f->stages[passed].rows <= curve->lowest.count)
		passed++;
	if (passed == 0)
		return NAN;
	double loss = lowest_after(curve, f->stages[passed - 1].rows);

	for (const Stage *s = f->stages + passed - 1; s < f->stages + f->count; s++) {
		loss = s->to + s->slope * (loss - s->from);
		variance = s->slope * s->slope * variance + s->variance;
	}
	*deviation = sqrt(variance);
	return loss;
}

static bool is_checkpoint(size_t rows)
{
	size_t checkpoint = 1;

	while (checkpoint < rows)
		checkpoint += 1 + checkpoint / CHECKPOINT_GROWTH;
	return checkpoint == rows;
}

/* Whether a curve, at half its recent pace, would both close its gap to the leader and get down to the leader's final
 * loss. The forecast cannot see that while all the trials that ran to their end are of a kind that levels off sooner.
 */
static bool is_catching_up(const Curve *curve, const Forecast *f, double gap)
{
	const size_t rows = curve->lowest.count, before = rows - 1 - rows / 4;

	if (before == 0)
		return false;
	const double loss = lowest_after(curve, rows), earlier = lowest_after(curve, before);
	const double gained = earlier - lowest_after(&f->leader->curve, before) - gap;
	const double repeats = (double)(f->horizon - rows) / (double)(rows - before) / 2;

	return gained * repeats >= gap && loss - (earlier - loss) * repeats <= f->leader->loss;
}

bool stopping_is_due(const Curve *curve, const Trial *finished, size_t count)
{
	const size_t rows = curve->lowest.count;
	Forecast f;
	double deviation;

	if (!is_checkpoint(rows))
		return false;
	forecast_fit(&f, curve, finished, count);
	if (!f.leader || rows >= f.horizon)
		return false;
	const Curve *lead = &f.leader->curve;
	const double gap = lowest_after(curve, rows) - lowest_after(lead, rows);
	const bool early = (double)rows < EARLY_SHARE * (double)f.horizon;

	if (isinf(gap))
		return gap > 0 && !early;
	if (!(gap > (early ? lowest_after(lead, 1) - f.leader->loss : 0)) || is_catching_up(curve, &f, gap))
		return false;
	const double final = forecast_final(&f, curve, &deviation);

	return final - MARGIN * deviation > f.leader->loss;
}

double *stopping_final_losses(const Trial *finished, size_t count)
{
	double *losses = NEW(double, count), deviation;
	Forecast f = {0};

	for (size_t i = 0; i < count; i++) {
		const Trial *t = &finished[i];

		losses[i] = trial_has_loss(t) ? t->loss : NAN;
		if (t->status != TRIAL_STOPPED)
			continue;
		if (!f.leader || !is_rival(f.leader, &t->curve, 0))
			forecast_fit(&f, &t->curve, finished, count);
		const double final = forecast_final(&f, &t->curve, &deviation);

		if (f.leader && !isnan(final))
			losses[i] = fmin(t->loss, fmax(final, f.leader->loss));
	}
	return losses;
}
