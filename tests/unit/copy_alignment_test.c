/* A target's alignment with its source, on a case worked by hand. */
#include "unit.h"

#include "kernel/rows.h"
#include "layer/copy_alignment.h"

enum { THE = ID_FIRST_WORD, CAT, SAW, DOG, BIT, WORDS = 6 };

static const Id source[] = {THE, CAT, SAW, THE, DOG, ID_EOS}, target[WORDS] = {ID_BOS, CAT, BIT, THE, DOG, THE};

static CopyAlignment follow(Tape *t, const Sequence *sequences, int count)
{
	tape_begin(t, false, (Random){0}, PRECISION_32);
	return copy_align(batch_new(t, sequences, count, (DropoutRates){0}), 0);
}

TEST(a_word_is_placed_after_the_latest_place_going_round)
{
	static const int places[WORDS] = {5, 1, 5, 3, 4, 0};
	Tape t = {0};
	const CopyAlignment alignment =
		follow(&t, &(Sequence){.ids = target, .to = WORDS, .source = source, .source_length = 6}, 1);

	assert_memory_equal(alignment.places, places, sizeof places);
	tape_free(&t);
}

TEST(coverage_features_tell_what_is_written_and_what_comes_next)
{
	/* After "cat bit the": twice the band, plus 1 if written. Both words after a "the" are in band 0. */
	static const int coverage[] = {2 * 2 + 1, 2 * 0 + 1, 2 * 2, 2 * 2 + 1, 2 * 0, 2 * 4};
	const Sequence sequences[] = {{.ids = target, .to = 4, .source = source, .source_length = 6},
	                              {.ids = target, .to = 1, .source = source + 4, .source_length = 2}};
	Tape t = {0};
	const CopyAlignment alignment = follow(&t, sequences, 2);

	assert_int_equal(alignment.widest, 6);
	for (int j = 0; j < alignment.widest; j++) {
		assert_int_equal(alignment.coverage_features[3 * alignment.widest + j],
		                 3 * COVERAGE_FEATURES + coverage[j]);
		assert_int_equal(alignment.coverage_features[4 * alignment.widest + j],
		                 j < 2 ? 4 * COVERAGE_FEATURES + 2 * (3 + j) : NO_ROW);
	}
	tape_free(&t);
}

TEST(a_piece_of_a_target_carries_on_from_what_came_before)
{
	/* From "bit" on. After "cat", the first "the" is placed at the source's second, and "cat" has been written. */
	static const int places[] = {5, 3, 4, 0};
	Tape t = {0};
	const CopyAlignment alignment = follow(
		&t, &(Sequence){.ids = target + 2, .origin = -2, .to = 4, .source = source, .source_length = 6}, 1);

	assert_memory_equal(alignment.places, places, sizeof places);
	assert_int_equal(alignment.coverage_features[1] % 2, 1);
	tape_free(&t);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_word_is_placed_after_the_latest_place_going_round),
		cmocka_unit_test(coverage_features_tell_what_is_written_and_what_comes_next),
		cmocka_unit_test(a_piece_of_a_target_carries_on_from_what_came_before),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
