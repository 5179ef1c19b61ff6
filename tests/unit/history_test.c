/* The history's chains against a search of the whole text. */
#include "base/random.h"
#include "ngram/history.h"
#include "unit.h"

enum { MOST = 16 };

static void assert_places(const History *h, const Id *text, size_t count)
{
	static const size_t lengths[HISTORY_CACHES] = {1, 2, 4};

	for (int cache = 0; cache < HISTORY_CACHES; cache++) {
		const size_t length = lengths[cache];
		size_t places[MOST];
		const int found = history_places(h, cache, places, MOST);
		int expected = 0;

		for (size_t at = count; at-- > length && expected < MOST;)
			if (memcmp(text + at - length, text + count - length, length * sizeof *text) == 0) {
				assert_true(expected < found);
				assert_int_equal(places[expected++], at + 1);
			}
		assert_int_equal(found, expected);
	}
}

TEST(test_the_latest_places_of_a_context_are_found)
{
	History *h = history_new();
	Random random = random_keyed(1, 0);
	Id text[600];

	for (size_t i = 0; i < COUNT_OF(text); i++) {
		text[i] = ID_FIRST_WORD + (Id)random_below(&random, 3);
		history_add(h, text[i]);
		assert_places(h, text, i + 1);
	}
	history_free(h);
}

TEST(test_a_full_history_forgets_its_start)
{
	enum { RARE = 7, NEXT, FILLER };
	History *h = history_new();
	Votes *votes = NEW(Votes, 1);

	history_add(h, RARE);
	history_add(h, NEXT);
	while (history_end(h) < HISTORY_TOKENS)
		history_add(h, FILLER);
	history_add(h, RARE);
	history_votes(h, 0, votes);
	assert_int_equal(votes->count, 1);
	assert_int_equal(votes->ids[0], NEXT);
	history_add(h, FILLER);
	history_add(h, RARE);
	history_votes(h, 0, votes);
	assert_int_equal(votes->count, 1);
	assert_int_equal(votes->ids[0], FILLER);
	assert_int_equal(history_at(h, 2), ID_BOS);
	free(votes);
	history_free(h);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_the_latest_places_of_a_context_are_found),
		cmocka_unit_test(test_a_full_history_forgets_its_start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
