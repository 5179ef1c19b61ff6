#include "unit.h"

#include "search/search.h"
#include "search/whale.h"

static void assert_near(double actual, double expected)
{
	assert_true(fabs(actual - expected) < 1e-9);
}

/* Worked by hand on [-10, 10]^2, with X = (2, -4), X* = (1, 3) and X_rand = (-6, 5). */
static void assert_paper_move(Draws draws, double x, double y)
{
	double whales[] = {0.6, 0.3, 0.2, 0.75}, leader[] = {0.55, 0.65}, to[2];

	whale_move_paper(&(Pod){2, 2, whales, leader, NULL}, 0, draws, to);
	assert_near(20 * to[0] - 10, x);
	assert_near(20 * to[1] - 10, y);
}

TEST(paper_moves_follow_the_published_equations)
{
	/* Encircling: D = |1.5 X* - X| = (0.5, 8.5), and X* - 0.4 D. */
	assert_paper_move((Draws){.A = 0.4, .C = 1.5, .p = 0.2, .other = 1}, 0.8, -0.4);
	/* Searching: D = |0.5 X_rand - X| = (5, 6.5), and X_rand - 1.2 D = (-12, -2.8), clamped. */
	assert_paper_move((Draws){.A = 1.2, .C = 0.5, .p = 0.2, .other = 1}, -10, -2.8);
	/* |A| = 1 searches too: X_rand + D = (-1, 11.5), clamped. */
	assert_paper_move((Draws){.A = -1, .C = 0.5, .p = 0.49, .other = 1}, -1, 10);
	/* The spiral: D' = (1, 7), and e^-0.5 cos(-pi) = -0.6065306597. */
	assert_paper_move((Draws){.A = 1.2, .C = 0.5, .p = 0.5, .l = -0.5}, 0.3934693403, -1.2457146180);
}

TEST(draws_fill_the_published_intervals)
{
	Random r = random_keyed(0, 0);
	double low[4] = {9, 9, 9, 9}, high[4] = {0};

	for (int i = 0; i < 10000; i++) {
		const Draws d = whale_draw(&(Pod){.count = 3}, 0.25, &r);
		const double drawn[] = {d.A, d.C, d.p, d.l};

		for (int k = 0; k < 4; k++) {
			low[k] = fmin(low[k], drawn[k]);
			high[k] = fmax(high[k], drawn[k]);
		}
	}
	for (int k = 0; k < 4; k++) {
		assert_float_equal(low[k], ((double[]){-1.5, 0, 0, -1})[k], 0.01);
		assert_float_equal(high[k], ((double[]){1.5, 2, 1, 1})[k], 0.01);
	}
}

/* The best that a search finds of the sphere on [-100, 100]^n whose minimum is at `centre` in every coordinate. */
static double sphere_search(SearchSettings settings, double centre)
{
	Search *s = search_new(settings);
	double *point = NEW(double, settings.dimensions), best;

	for (size_t trial = 0; trial < settings.budget; trial++) {
		double sum = 0;

		assert_true(search_ask(s, point));
		for (size_t i = 0; i < settings.dimensions; i++) {
			const double x = 200 * point[i] - 100 - centre;

			assert_true(point[i] >= 0 && point[i] <= 1);
			sum += x * x;
		}
		search_tell(s, sum);
	}
	assert_non_null(search_best(s, &best));
	search_free(s);
	free(point);
	return best;
}

TEST(paper_solves_the_published_sphere)
{
	for (uint64_t seed = 0; seed < 5; seed++)
		assert_true(sphere_search((SearchSettings){.method = SEARCH_PAPER,
		                                           .dimensions = 30,
		                                           .whales = 30,
		                                           .budget = 15000,
		                                           .seed = seed},
		                          0) < 1e-20);
}

TEST(the_default_beats_the_others_away_from_the_origin)
{
	for (uint64_t seed = 0; seed < 3; seed++) {
		double best[3];

		for (int method = 0; method < 3; method++)
			best[method] = sphere_search((SearchSettings){.method = method,
			                                              .dimensions = 6,
			                                              .whales = SEARCH_WHALES,
			                                              .budget = 60,
			                                              .seed = seed},
			                             55);
		assert_true(10 * best[SEARCH_WHALE] < fmin(best[SEARCH_PAPER], best[SEARCH_RANDOM]));
	}
}

TEST(a_start_in_many_dimensions_is_improved_on)
{
	enum { DIMENSIONS = 20000 };
	double *start = NEW(double, DIMENSIONS);

	for (size_t i = 0; i < DIMENSIONS; i++)
		start[i] = 0.5;
	assert_true(sphere_search((SearchSettings){.method = SEARCH_WHALE,
	                                           .dimensions = DIMENSIONS,
	                                           .whales = 6,
	                                           .budget = 100,
	                                           .start = start},
	                          20) < DIMENSIONS * 20 * 20);
	free(start);
}

TEST(the_best_is_a_copy_and_failures_rank_last)
{
	for (int method = 0; method < 3; method++) {
		Search *s = search_new((SearchSettings){.method = method, .dimensions = 1, .whales = 2, .budget = 20});
		double point, second = -1, loss;

		for (int trial = 0; trial < 20; trial++) {
			assert_true(search_ask(s, &point));
			assert_true((search_best(s, &loss) != NULL) == (trial > 1));
			second = trial == 1 ? point : second;
			search_tell(s, trial == 1 ? 1e300 : trial % 2 ? -INFINITY : NAN);
		}
		assert_true(*search_best(s, &loss) == second && loss == 1e300);
		search_free(s);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paper_moves_follow_the_published_equations),
		cmocka_unit_test(draws_fill_the_published_intervals),
		cmocka_unit_test(paper_solves_the_published_sphere),
		cmocka_unit_test(the_default_beats_the_others_away_from_the_origin),
		cmocka_unit_test(a_start_in_many_dimensions_is_improved_on),
		cmocka_unit_test(the_best_is_a_copy_and_failures_rank_last),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
