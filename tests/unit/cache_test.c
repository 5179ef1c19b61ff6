/* The cache's chains of blocks, against rows whose values are their numbers. */
#include "unit.h"

#include "layer/cache.h"

static void append_number(Cache *c, int number)
{
	cache_append(c, 1, mat_of((float[]){(float)number, 0.5f}, 1, 2));
}

TEST(forks_share_their_past_and_not_their_future)
{
	Arena arena = {0};
	Cache parent = {0};

	append_number(&parent, 0);
	append_number(&parent, 1);
	Cache child = cache_fork(&parent);

	append_number(&parent, 2);
	append_number(&child, 7);
	const RowView a = cache_view(&parent, 1, 9, &arena), b = cache_view(&child, 1, 9, &arena);

	assert_int_equal(b.mat.rows, 3);
	assert_ptr_equal(view_row(a, 0), view_row(b, 0));
	assert_ptr_equal(view_row(a, 1), view_row(b, 1));
	assert_true(*view_row(a, 2) == 2);
	cache_free(&parent);
	assert_true(*view_row(b, 0) == 0 && *view_row(b, 1) == 1 && *view_row(b, 2) == 7);
	cache_free(&child);
	arena_free(&arena);
}

TEST(a_window_frees_no_row_that_an_earlier_fork_still_needs)
{
	enum { WINDOW = 3, FORKED = 5 };
	Arena arena = {0};
	Cache c = {0}, early = {0};

	for (int number = 0; number < 4 * FORKED; number++) {
		append_number(&c, number);
		const RowView v = cache_view(&c, 1, WINDOW, &arena);

		assert_int_equal(v.mat.rows, MIN(number + 1, WINDOW));
		for (int j = 0; j < v.mat.rows; j++)
			assert_true(*view_row(v, j) == number + 1 - v.mat.rows + j);
		if (number == FORKED)
			early = cache_fork(&c);
	}
	assert_true(*view_row(cache_view(&early, 1, WINDOW, &arena), 0) == FORKED + 1 - WINDOW);
	cache_free(&c);
	cache_free(&early);
	arena_free(&arena);
}

TEST(rewinding_spares_forks_and_slots_that_do_not_grow)
{
	Arena arena = {0};
	Cache c = {0};
	float *room = cache_reserve(&c, 0, 5);

	assert_int_equal((uintptr_t)room % 64, 0);
	for (int number = 0; number < 5; number++) {
		room[number] = 1;
		append_number(&c, number);
	}
	Cache fork = cache_fork(&c);

	cache_rewind(&c, 3);
	append_number(&c, 9);
	const RowView v = cache_view(&c, 1, 9, &arena);

	assert_true(v.mat.rows == 3 && *view_row(v, 1) == 1 && *view_row(v, 2) == 9);
	assert_ptr_equal(cache_view(&c, 0, 1, NULL).mat.data, room);
	cache_free(&c);
	assert_true(*view_row(cache_view(&fork, 1, 9, &arena), 4) == 4);
	cache_free(&fork);
	arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(forks_share_their_past_and_not_their_future),
		cmocka_unit_test(a_window_frees_no_row_that_an_earlier_fork_still_needs),
		cmocka_unit_test(rewinding_spares_forks_and_slots_that_do_not_grow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
