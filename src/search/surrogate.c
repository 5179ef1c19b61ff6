/* The notation is that of Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006), chapter 2. */
#include "search/surrogate.h"

#include <math.h>

enum { MAX_KNOWN = SURROGATE_MAX_KNOWN, MAX_PENDING = 32, MAX_POINTS = MAX_KNOWN + MAX_PENDING, FIT_SWEEPS = 2 };

/* Normal priors on the logarithms of the length scales and of the noise's share of the variance. */
#define LENGTH_MEAN 0.0
#define LENGTH_SPREAD 0.8
#define NOISE_MEAN (-5.0)
#define NOISE_SPREAD 2.5
#define LEVEL_CORRELATION 0.9 /* of the losses at one point on neighbouring levels */
#define RANK_SHARE 0.6        /* of y, when it goes by rank */
#define JITTER 1e-8           /* keeps K positive definite in floating point */

struct Surrogate {
	size_t dimensions, known, count; /* points from `known` to `count` are pending */
	const Range *ranges;
	bool by_rank;
	double x[MAX_POINTS][SURROGATE_MAX_DIMENSIONS];
	int level[MAX_POINTS];
	double loss[MAX_KNOWN];
	double y[MAX_KNOWN];                       /* the losses, warped and centred */
	double logs[SURROGATE_MAX_DIMENSIONS + 1]; /* of each length scale, then of the noise */
	double weight[SURROGATE_MAX_DIMENSIONS];   /* 1 / length^2 */
	double L[MAX_POINTS][MAX_POINTS];          /* L L' = K + noise I */
	double z[MAX_POINTS];                      /* L z = y */
	double variance, lowest;
};

Surrogate *surrogate_new(size_t dimensions, const Range *ranges, bool by_rank)
{
	Surrogate *s = NEW(Surrogate, 1);

	s->dimensions = dimensions;
	s->ranges = ranges;
	s->by_rank = by_rank;
	return s;
}

void surrogate_free(Surrogate *s)
{
	free(s);
}

static double dot(const double *a, const double *b, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

/* Matern 5/2. Any two different unordered choices are half the cube apart. */
static double covariance(const Surrogate *s, const double *a, const double *b)
{
	double squares = 0;

	for (size_t i = 0; i < s->dimensions; i++) {
		const double gap = s->ranges && s->ranges[i].unordered ? 0.5 * (a[i] != b[i]) : a[i] - b[i];

		squares += s->weight[i] * gap * gap;
	}
	const double r = sqrt(5 * squares);

	return (1 + r + r * r / 3) * exp(-r);
}

/* Solves L v = k(x, point) over the first `count` points, and returns the share of the variance left unexplained. */
static double project(const Surrogate *s, const double *point, int level, size_t count, double *v)
{
	for (size_t i = 0; i < count; i++) {
		const double likeness = level == s->level[i] ? 1 : pow(LEVEL_CORRELATION, abs(level - s->level[i]));

		v[i] = (likeness * covariance(s, s->x[i], point) - dot(s->L[i], v, i)) / s->L[i][i];
	}
	return fmax(1 - dot(v, v, count), 0);
}

/* Adds row i to the Cholesky factor. */
static void extend(Surrogate *s, size_t i)
{
	s->L[i][i] = sqrt(project(s, s->x[i], s->level[i], i, s->L[i]) + exp(s->logs[s->dimensions]) + JITTER);
}

static double square(double x)
{
	return x * x;
}

/* Conditions on the known points, and returns the log posterior of `logs`, with the variance at its best value. */
static double condition(Surrogate *s)
{
	double posterior = -square((s->logs[s->dimensions] - NOISE_MEAN) / NOISE_SPREAD) / 2;

	for (size_t i = 0; i < s->dimensions; i++) {
		s->weight[i] = exp(-2 * s->logs[i]);
		posterior -= square((s->logs[i] - LENGTH_MEAN) / LENGTH_SPREAD) / 2;
	}
	for (size_t i = 0; i < s->known; i++) {
		extend(s, i);
		s->z[i] = (s->y[i] - dot(s->L[i], s->z, i)) / s->L[i][i];
		posterior -= log(s->L[i][i]);
	}
	s->variance = dot(s->z, s->z, s->known) / (double)s->known + JITTER;
	return posterior - (double)s->known * log(s->variance) / 2;
}

/* Blends into y the logit of each loss's rank, scaled to the same span from 0. That spreads out the best few. */
static void blend_ranks(Surrogate *s)
{
	const double count = (double)s->known, widest = log(2 * count - 1);
	double highest = 0;

	for (size_t i = 0; i < s->known; i++)
		highest = fmax(highest, s->y[i]);
	for (size_t i = 0; i < s->known; i++) {
		double rank = 0.5;

		for (size_t other = 0; other < s->known; other++)
			rank += s->loss[other] < s->loss[i];
		s->y[i] += RANK_SHARE * (highest * (log(rank / (count - rank)) / widest + 1) / 2 - s->y[i]);
	}
}

/* y = log(1 + (loss - least) / (median - least)): linear among good trials, and not swamped by one that diverged. */
static void warp(Surrogate *s)
{
	double sorted[MAX_KNOWN], mean = 0;
	size_t finite = 0;

	for (size_t i = 0; i < s->known; i++)
		if (isfinite(s->loss[i]))
			sorted[finite++] = s->loss[i] / 2; /* halved, so that differences cannot overflow */
	if (finite == 0)
		sorted[finite++] = 0;
	numbers_sort(sorted, finite);
	size_t middle = finite / 2;

	while (middle + 1 < finite && sorted[middle] == sorted[0])
		middle++;
	const double unit = sorted[middle] > sorted[0] ? sorted[middle] - sorted[0] : 1;

	for (size_t i = 0; i < s->known; i++) {
		const double above = (fmin(s->loss[i] / 2, sorted[finite - 1]) - sorted[0]) / unit;

		s->y[i] = log1p(fmin(above, 20) + !isfinite(s->loss[i]));
	}
	if (s->by_rank && s->known > 1)
		blend_ranks(s);
	for (size_t i = 0; i < s->known; i++)
		mean += s->y[i] / (double)s->known;
	for (size_t i = 0; i < s->known; i++)
		s->y[i] -= mean;
	s->lowest = -mean;
}

/* Moves one of `logs` in strides for as long as that raises the posterior, and returns the highest. */
static double climb(Surrogate *s, size_t i, double stride, double best)
{
	for (;;) {
		const double before = s->logs[i];

		s->logs[i] += stride;
		const double posterior = condition(s);

		if (!(posterior > best)) {
			s->logs[i] = before;
			return best;
		}
		best = posterior;
	}
}

/* Coordinate ascent from the priors' means, so that the fit depends on the known points alone. */
static void fit(Surrogate *s)
{
	for (size_t i = 0; i < s->dimensions; i++)
		s->logs[i] = LENGTH_MEAN;
	s->logs[s->dimensions] = NOISE_MEAN;
	double best = condition(s);

	for (int sweep = 1; sweep <= FIT_SWEEPS; sweep++)
		for (size_t i = 0; i <= s->dimensions; i++) {
			const double stride = (i < s->dimensions ? LENGTH_SPREAD : NOISE_SPREAD) / sweep, before = best;

			best = climb(s, i, stride, best);
			if (best == before)
				best = climb(s, i, -stride, best);
		}
	condition(s);
}

static size_t worst_known(const Surrogate *s)
{
	size_t worst = 0;

	for (size_t i = 1; i < s->known; i++)
		if (s->loss[i] > s->loss[worst])
			worst = i;
	return worst;
}

void surrogate_add(Surrogate *s, const double *point, double loss, int level)
{
	const size_t i = s->known < MAX_KNOWN ? s->known++ : worst_known(s);

	memcpy(s->x[i], point, s->dimensions * sizeof *point);
	s->loss[i] = loss;
	s->level[i] = level;
}

void surrogate_prepare(Surrogate *s, const double *pending, size_t count)
{
	warp(s);
	fit(s);
	s->count = s->known;
	for (size_t i = count - MIN(count, MAX_PENDING); i < count; i++, s->count++) {
		memcpy(s->x[s->count], pending + i * s->dimensions, s->dimensions * sizeof *pending);
		s->level[s->count] = 0;
		extend(s, s->count);
		const double expected = dot(s->L[s->count], s->z, s->count);

		s->z[s->count] = fmax(s->lowest - expected, 0) / s->L[s->count][s->count];
	}
}

double surrogate_promise(const Surrogate *s, const double *point, double boldness)
{
	double v[MAX_POINTS];
	const double deviation = boldness * sqrt(s->variance * (project(s, point, 0, s->count, v) + JITTER));
	const double u = (s->lowest - dot(v, s->z, s->count)) / deviation;

	return deviation * (u * erfc(-u / M_SQRT2) / 2 + exp(-u * u / 2) / sqrt(2 * M_PI));
}

double surrogate_mean(const Surrogate *s, const double *point)
{
	double v[MAX_POINTS];

	project(s, point, 0, s->count, v);
	return dot(v, s->z, s->count);
}

/* Leaving point i out misses its loss by [K^-1 y]_i / [K^-1]_ii (equation 5.12). With L v = e_i, that is v'z / v'v. */
double surrogate_explained(const Surrogate *s)
{
	double missed = 0;

	for (size_t i = 0; i < s->known; i++) {
		double v[MAX_POINTS] = {0};

		for (size_t k = i; k < s->known; k++)
			v[k] = ((k == i) - dot(s->L[k], v, k)) / s->L[k][k];
		missed += square(dot(v, s->z, s->known) / dot(v, v, s->known));
	}
	return missed > 0 ? 1 - missed / dot(s->y, s->y, s->known) : 0;
}
