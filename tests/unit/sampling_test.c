/* Choosing words: for decoding, and for a sampled softmax. */
#include "unit.h"

#include "infer/sampling.h"
#include "train/sampled_softmax.h"

enum { WORDS = 5, DRAWS = 20000 };

static const float p[WORDS] = {0, 0.1f, 0.5f, 0.1f, 0.3f};

static void check_frequencies(Sampling s, const double expected[static WORDS])
{
	Random r = random_keyed(0, 0);
	int counts[WORDS] = {0};

	for (int i = 0; i < DRAWS; i++) {
		TokenChoice c;

		assert_true(sample_token(p, WORDS, s, &r, &c) == 1 && c.probability == p[c.id]);
		counts[c.id]++;
	}
	for (int i = 0; i < WORDS; i++)
		assert_true(expected[i] == 0 ? counts[i] == 0 : fabs((double)counts[i] / DRAWS - expected[i]) < 0.012);
}

TEST(samples_follow_temperature_top_k_and_top_p)
{
	check_frequencies((Sampling){1, 0, 1}, (double[]){0, 0.1, 0.5, 0.1, 0.3});
	check_frequencies((Sampling){0.5, 0, 1}, (double[]){0, 1 / 36., 25 / 36., 1 / 36., 9 / 36.});
	check_frequencies((Sampling){1, 2, 1}, (double[]){0, 0, 5 / 8., 0, 3 / 8.});
	check_frequencies((Sampling){1, 99, 1}, (double[]){0, 0.1, 0.5, 0.1, 0.3});
	check_frequencies((Sampling){1, 0, 0.85}, (double[]){0, 1 / 9., 5 / 9., 0, 3 / 9.});
	check_frequencies((Sampling){1, 2, 0.6}, (double[]){0, 0, 1, 0, 0});
}

TEST(the_edges_of_sampling_are_greedy)
{
	const Sampling edges[] = {{0, 0, 1}, {1e-300, 0, 1}, {1, 1, 1}, {1, 0, 0}, {1, 0, 1e-9}};

	for (size_t i = 0; i < COUNT_OF(edges); i++)
		check_frequencies(edges[i], (double[]){0, 0, 1, 0, 0});
}

TEST(top_p_reaches_far_down_a_flat_distribution)
{
	enum { MANY = 1000 };
	float flat[MANY];
	Random r = random_keyed(0, 0);
	Id highest = 0;

	for (int i = 0; i < MANY; i++)
		flat[i] = 1.f / MANY;
	for (int i = 0; i < 500; i++) {
		TokenChoice c;

		sample_token(flat, MANY, (Sampling){1, 0, 0.7}, &r, &c);
		highest = MAX(highest, c.id);
	}
	assert_in_range(highest, 690, 700);
}

TEST(the_best_words_come_in_order_without_impossible_ones)
{
	TokenChoice c[WORDS];

	assert_int_equal(top_k(p, WORDS, WORDS, c), 4);
	assert_true(c[0].id == 2 && c[1].id == 4 && c[2].id == 1 && c[3].id == 3);
	assert_int_equal(top_k(p, 1, 1, c), 0);
}

TEST(a_shortlist_holds_the_targets_and_estimates_a_sum_without_bias)
{
	enum { VOCAB = 200, ROUNDS = 4000 };
	const Sequence item = {.ids = (const Id[]){ID_BOS, 150, VOCAB + 1, ID_EOS}, .to = 3};
	Tape t = {0};
	double frequencies[VOCAB], sum = 0, listed = 0;

	for (int id = 0; id < VOCAB; id++)
		frequencies[id] = 1 / (6. * (id + 1));
	SampledSoftmax *s = sampled_softmax_new(frequencies, VOCAB, 40);

	for (int round = 0; round < ROUNDS; round++) {
		tape_begin(&t, true, random_keyed(0, (uint64_t)round), PRECISION_32);
		const Shortlist *list = sampled_softmax_draw(s, &item, 1, &t);

		assert_true(list->words[list->place[150]] == 150 && list->log_weights[list->place[150]] == 0);
		for (int i = 0; i < list->count; i++)
			sum += list->words[i] * exp((double)list->log_weights[i]);
		listed += list->count;
	}
	assert_true(fabs(sum / ROUNDS / (VOCAB * (VOCAB - 1) / 2.) - 1) < 0.02 && fabs(listed / ROUNDS - 41) < 1);
	sampled_softmax_free(s);
	tape_free(&t);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_follow_temperature_top_k_and_top_p),
		cmocka_unit_test(the_edges_of_sampling_are_greedy),
		cmocka_unit_test(top_p_reaches_far_down_a_flat_distribution),
		cmocka_unit_test(the_best_words_come_in_order_without_impossible_ones),
		cmocka_unit_test(a_shortlist_holds_the_targets_and_estimates_a_sum_without_bias),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
