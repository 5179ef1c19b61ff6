#include "search/search.h"

#include <assert.h>

#include "search/surrogate.h"
#include "search/whale.h"

enum {
	MOVES_WEIGHED = 400, /* by the surrogate, for each trial */
	MOVES_TRIED = 20,    /* without one, in search of an untried point */
	LAST_DRAWS = 1 << 18 /* if this many random points have all been tried, so has every point */
};

#define BOLDNESS 1.7 /* in a bold search, the moves' noise and the surrogate's doubt are this much wider */

const char *const search_methods[] = {"whale", "paper", "random", "moves", "gp", NULL};

struct Search {
	SearchSettings settings;
	size_t point_size; /* in bytes */
	size_t asked, told;
	ARRAY(double) pending; /* [asked - told, dimensions] */
	Pod pod;
	double *whale_loss; /* [whales] */
	double *best, best_loss;
	double *candidate;
	Surrogate *surrogate; /* or NULL */
	Table tried;          /* points, if there are ranges */
};

/* Separate streams, so that a trial's draws do not depend on how many were made for another. */
typedef enum { STREAM_POD, STREAM_ASK } Stream;

static Random stream(const Search *s, Stream kind, size_t trial)
{
	return random_keyed(s->settings.seed, hash_pair(kind, trial));
}

static bool uses_our_moves(const Search *s)
{
	return s->settings.method != SEARCH_PAPER && s->settings.method != SEARCH_RANDOM;
}

static double boldness(const Search *s)
{
	return s->settings.bold ? BOLDNESS : 1;
}

static void draw_uniform(double *x, size_t count, Random *r)
{
	for (size_t i = 0; i < count; i++)
		x[i] = random_uniform(r);
}

/* Turns uniform draws into a Latin hypercube: each whale gets its own slice of every axis. */
static void stratify(const Pod *pod, Random *r)
{
	for (size_t i = 0; i < pod->dimensions; i++)
		for (size_t w = 0; w < pod->count; w++) {
			double *own = pod_whale(pod, w) + i, *other = pod_whale(pod, random_below(r, w + 1)) + i;
			const double sliced = ((double)w + *own) / (double)pod->count;

			*own = *other;
			*other = sliced;
		}
}

Search *search_new(SearchSettings settings)
{
	assert(settings.dimensions > 0 && settings.whales > 0 && settings.budget > 0);
	const size_t dimensions = settings.dimensions, whales = (size_t)settings.whales;
	Search *s = NEW(Search, 1);

	s->settings = settings;
	s->point_size = dimensions * sizeof(double);
	s->pod = (Pod){dimensions, whales, NEW(double, whales *dimensions), NEW(double, dimensions), settings.ranges};
	s->whale_loss = NEW(double, whales);
	s->best = NEW(double, dimensions);
	s->best_loss = INFINITY;
	s->candidate = NEW(double, dimensions);
	Random r = stream(s, STREAM_POD, 0);

	draw_uniform(s->pod.whales, whales * dimensions, &r);
	if (uses_our_moves(s))
		stratify(&s->pod, &r);
	if ((settings.method == SEARCH_WHALE || settings.method == SEARCH_GP) && dimensions <= SURROGATE_MAX_DIMENSIONS)
		s->surrogate = surrogate_new(dimensions, settings.ranges, settings.bold);
	if (settings.start)
		memcpy(s->pod.whales, settings.start, s->point_size);
	return s;
}

void search_free(Search *s)
{
	free(s->pending.at);
	free(s->pod.whales);
	free(s->pod.leader);
	free(s->whale_loss);
	free(s->best);
	free(s->candidate);
	surrogate_free(s->surrogate);
	table_free(&s->tried);
	free(s);
}

/* Moves a point onto the values of the ranges. */
static void snap(const Search *s, double *point)
{
	const Range *ranges = s->settings.ranges;

	for (size_t i = 0; ranges && i < s->settings.dimensions; i++)
		point[i] = range_position(&ranges[i], range_value(&ranges[i], point[i]));
}

static Span point_key(const Search *s, const double *point)
{
	return (Span){(const char *)point, s->point_size};
}

static bool snap_to_untried(const Search *s, double *point)
{
	snap(s, point);
	return !s->settings.ranges || table_find(&s->tried, point_key(s, point)) == TABLE_ABSENT;
}

/* As published, the whole pod follows the leader of the iteration before. Our whales follow the latest one. */
static void update_leader(Search *s)
{
	const bool first_to_move = s->asked % s->pod.count == 0;

	if (s->settings.method != SEARCH_PAPER || first_to_move)
		memcpy(s->pod.leader, isfinite(s->best_loss) ? s->best : s->pod.whales, s->point_size);
}

static void move(const Search *s, Random *r, double *to)
{
	const size_t whale = s->asked % s->pod.count, budget = s->settings.budget;

	if (s->settings.method == SEARCH_PAPER) {
		const size_t before = s->asked - whale - s->pod.count; /* trials before the iteration that it leaves */

		whale_move_paper(&s->pod, whale, whale_draw(&s->pod, (double)(before % budget) / (double)budget, r),
		                 to);
	} else {
		whale_move(&s->pod, whale, (double)(s->asked % budget) / (double)budget, boldness(s),
		           s->settings.method == SEARCH_GP, r, to);
	}
}

/* The most promising of many moves or, with no surrogate to judge them, the first that is new. */
static bool choose_move(Search *s, Random *r, double *point)
{
	double most = -INFINITY;

	update_leader(s);
	if (!s->surrogate) {
		for (int i = 0; i < MOVES_TRIED; i++) {
			move(s, r, point);
			if (snap_to_untried(s, point))
				return true;
		}
		return false;
	}
	surrogate_prepare(s->surrogate, s->pending.at, s->asked - s->told);
	for (int i = 0; i < MOVES_WEIGHED; i++) {
		move(s, r, s->candidate);
		if (!snap_to_untried(s, s->candidate))
			continue;
		const double promise = surrogate_promise(s->surrogate, s->candidate, boldness(s));

		if (promise > most) {
			most = promise;
			memcpy(point, s->candidate, s->point_size);
		}
	}
	return most > -INFINITY;
}

bool search_ask(Search *s, double *point)
{
	Random r = stream(s, STREAM_ASK, s->asked);
	bool found = false;

	if (s->asked < s->pod.count) {
		memcpy(point, pod_whale(&s->pod, s->asked), s->point_size);
		found = snap_to_untried(s, point);
	} else if (s->settings.method != SEARCH_RANDOM && isfinite(s->best_loss)) {
		found = choose_move(s, &r, point);
	}
	for (int i = 0; !found && i < LAST_DRAWS; i++) {
		draw_uniform(point, s->settings.dimensions, &r);
		found = snap_to_untried(s, point);
	}
	if (found)
		search_adopt(s, point);
	return found;
}

void search_exclude(Search *s, const double *point)
{
	if (!s->settings.ranges)
		return;
	snap(s, memcpy(s->candidate, point, s->point_size));
	table_add(&s->tried, point_key(s, s->candidate));
}

void search_adopt(Search *s, const double *point)
{
	ARRAY_RESERVE(s->pending, s->pending.count + s->settings.dimensions);
	double *kept = memcpy(s->pending.at + s->pending.count, point, s->point_size);

	s->pending.count += s->settings.dimensions;
	snap(s, kept);
	search_exclude(s, point);
	update_leader(s);
	if (s->settings.method == SEARCH_PAPER || s->asked < s->pod.count)
		memcpy(pod_whale(&s->pod, s->asked % s->pod.count), kept, s->point_size);
	s->asked++;
}

void search_tell(Search *s, double loss)
{
	assert(s->told < s->asked);
	const size_t whale = s->told % s->pod.count;
	double *point = s->pending.at;

	if (!isfinite(loss))
		loss = INFINITY;
	if (loss < s->best_loss) {
		s->best_loss = loss;
		memcpy(s->best, point, s->point_size);
	}
	if (uses_our_moves(s) && (s->told < s->pod.count || loss < s->whale_loss[whale])) {
		s->whale_loss[whale] = loss;
		memcpy(pod_whale(&s->pod, whale), point, s->point_size);
	}
	if (s->surrogate)
		surrogate_add(s->surrogate, point, loss, 0);
	s->pending.count -= s->settings.dimensions;
	memmove(point, point + s->settings.dimensions, s->pending.count * sizeof *point);
	s->told++;
}

void search_hint(Search *s, const double *point, double loss, int level)
{
	if (s->surrogate)
		surrogate_add(s->surrogate, point, isfinite(loss) ? loss : INFINITY, level);
}

const double *search_best(const Search *s, double *loss)
{
	*loss = s->best_loss;
	return isfinite(s->best_loss) ? s->best : NULL;
}
