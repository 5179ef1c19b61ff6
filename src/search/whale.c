#include "search/whale.h"

#define CENTRE 0.5
#define WIDEST_NOISE 0.3
#define NOISE_OCTAVES 4

Draws whale_draw(const Pod *pod, double spent, Random *r)
{
	const double a = 2 * (1 - spent);
	Draws d;

	d.A = 2 * a * random_uniform(r) - a;
	d.C = 2 * random_uniform(r);
	d.p = random_uniform(r);
	d.l = 2 * random_uniform(r) - 1;
	d.other = random_below(r, pod->count);
	return d;
}

static double clamp(double x)
{
	return fmin(fmax(x, 0), 1);
}

/* X = |X* - X| e^(b l) cos(2 pi l) + X*, with b = 1 */
static double spiral(double leader, double x, double l)
{
	return fabs(leader - x) * exp(l) * cos(2 * M_PI * l) + leader;
}

/* A short step encircles the leader; a long one searches around another whale. */
static const double *prey_of(const Pod *pod, Draws d)
{
	return fabs(d.A) < 1 ? pod->leader : pod_whale(pod, d.other);
}

void whale_move_paper(const Pod *pod, size_t whale, Draws d, double *to)
{
	const double *from = pod_whale(pod, whale), *target = prey_of(pod, d);

	for (size_t i = 0; i < pod->dimensions; i++) {
		const double x = from[i] - CENTRE, prey = target[i] - CENTRE;

		to[i] = clamp(d.p < 0.5 ? CENTRE + prey - d.A * fabs(d.C * prey - x)
		                        : spiral(pod->leader[i], from[i], d.l));
	}
}

/* C scales the distance to the prey. Scaling the prey's position, as published, is what pulls towards the origin. */
static double move_coordinate(const Pod *pod, size_t i, double x, Draws d)
{
	const double prey = prey_of(pod, d)[i];

	return d.p < 0.5 ? prey - d.A * d.C * fabs(prey - x) : spiral(pod->leader[i], x, d.l);
}

/* Enough noise to reach the next value of a coarse range now and then. */
static double least_noise(const Range *range)
{
	return range ? 0.5 / range_count(range) : 0;
}

void whale_move(const Pod *pod, size_t whale, double spent, double boldness, bool noise_only, Random *r, double *to)
{
	const double *from = pod_whale(pod, whale);
	const double share = pow((double)pod->dimensions, -random_uniform(r)); /* from one coordinate to all */
	const double reach = exp2(-NOISE_OCTAVES * random_uniform(r) * spent);
	const double noise = boldness * WIDEST_NOISE * (1 - 0.9 * spent) * exp2(-NOISE_OCTAVES * random_uniform(r));
	const size_t certain = random_below(r, pod->dimensions);

	for (size_t i = 0; i < pod->dimensions; i++) {
		const Range *range = pod->ranges ? &pod->ranges[i] : NULL;

		to[i] = pod->leader[i];
		if (i != certain && random_uniform(r) >= share)
			continue;
		if (range && range->unordered) {
			to[i] = random_uniform(r);
			continue;
		}
		const double moved = noise_only ? to[i] : move_coordinate(pod, i, from[i], whale_draw(pod, spent, r));

		to[i] = clamp(to[i] + reach * (moved - to[i]) + fmax(noise, least_noise(range)) * random_normal(r));
	}
}
