/* Coverage, a token at a time, against the noisy OR written out whole. */
#include "unit.h"

#include <math.h>

#include "infer/coverage.h"

enum { HUND = ID_FIRST_WORD, KATZE, DOG, CAT, PET, SIZE };

static const LexicalModel model = {.size = SIZE,
                                   .starts = (uint32_t[]){0, 0, 0, 0, 0, 0, 1, 2, 4},
                                   .sources = (Id[]){HUND, KATZE, HUND, KATZE},
                                   .links = (float[]){0.9f, 0.8f, 0.4f, 0.3f},
                                   .leaks = (float[]){0.25f, 0.5f, 0.5f, 0.01f, 0.02f, 0.5f, 0.5f, 0.5f}};

static double coverage_of(const Id *source, int length, const Id *output, size_t count)
{
	const Coverage c = coverage_new(&model, source, length);
	float states[2][SIZE];
	double sum = 0;

	coverage_start(&c, states[0]);
	for (size_t i = 0; i < count; i++) {
		const IdList before = {.at = (Id *)output, .count = i};
		const double gain = coverage_add(&c, states[i % 2], before, output[i], NULL);

		assert_true(gain == coverage_add(&c, states[i % 2], before, output[i], states[1 - i % 2]));
		sum += gain;
	}
	free(c.ids);
	return sum;
}

TEST(coverage_is_the_log_ratio_of_the_sources_probabilities)
{
	const Id source[] = {HUND, ID_EOS, HUND}, output[] = {DOG, PET, DOG, CAT};
	const double hund = 1 - 0.99 * 0.1 * 0.6, no_katze = 0.98 * 0.2 * 0.7;

	assert_true(fabs(coverage_of(source, 3, output, 4) - log(hund * no_katze / (0.01 * 0.98))) < 1e-4);
}

TEST(each_unknown_word_that_is_copied_gains_once)
{
	const Id source[] = {SIZE, SIZE + 1}, output[] = {SIZE + 1, SIZE, SIZE};

	assert_true(fabs(coverage_of(source, 2, output, 3) - 2 * log(1 / 0.25)) < 1e-6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(coverage_is_the_log_ratio_of_the_sources_probabilities),
		cmocka_unit_test(each_unknown_word_that_is_copied_gains_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
