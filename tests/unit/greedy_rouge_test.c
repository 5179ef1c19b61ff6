/* The incremental oracle against one that scores each candidate summary afresh with the ROUGE metrics. */
#include "base/random.h"
#include "data/greedy_rouge.h"
#include "metric/rouge.h"
#include "unit.h"

enum { SENTENCES = 9, LONGEST = 6, TRIALS = 500 };

typedef struct {
	Id words[SENTENCES * LONGEST], reference[3 * LONGEST];
	size_t ends[SENTENCES], reference_length;
} Document;

static double plain_merit(Pair *p, const Document *d, const bool *chosen)
{
	Buffer summary = {0}, reference = {0};

	for (size_t s = 0, i = 0; s < SENTENCES; s++)
		for (; i < d->ends[s]; i++)
			if (chosen[s])
				buffer_printf(&summary, "w%u ", d->words[i]);
	for (size_t i = 0; i < d->reference_length; i++)
		buffer_printf(&reference, "w%u ", d->reference[i]);
	const Span wanted = buffer_span(&reference);

	pair_set(p, buffer_span(&summary), &wanted, 1);
	free(summary.at);
	free(reference.at);
	return rouge_n(p, 1).f + rouge_n(p, 2).f;
}

static size_t plain_oracle(Pair *p, const Document *d, bool *chosen)
{
	double best = 0;

	for (size_t taken = 0;; taken++) {
		bool *next = NULL;

		for (bool *s = chosen; s < chosen + SENTENCES; s++) {
			if (*s)
				continue;
			*s = true;
			const double merit = plain_merit(p, d, chosen);

			*s = false;
			next = merit > best ? s : next;
			best = MAX(best, merit);
		}
		if (!next)
			return taken;
		*next = true;
	}
}

TEST(test_it_chooses_what_rescoring_every_summary_would)
{
	Pair *p = pair_new(TOKENIZE_ROUGE, (TokenizeSettings){0});
	Random random = random_keyed(1, 1);
	size_t most = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		const size_t vocabulary = 2 + random_below(&random, 12);
		Document d = {.reference_length = random_below(&random, COUNT_OF(d.reference))};
		bool expected[SENTENCES] = {0}, chosen[SENTENCES];

		for (size_t i = 0; i < COUNT_OF(d.words); i++)
			d.words[i] = (Id)random_below(&random, vocabulary);
		for (size_t i = 0; i < d.reference_length; i++)
			d.reference[i] = (Id)random_below(&random, vocabulary);
		for (size_t s = 0; s < SENTENCES; s++)
			d.ends[s] = (s ? d.ends[s - 1] : 0) + random_below(&random, LONGEST);
		const size_t taken =
			greedy_rouge((WordIds){.at = d.words, .count = d.ends[SENTENCES - 1]}, d.ends, SENTENCES,
		                     (WordIds){.at = d.reference, .count = d.reference_length}, chosen);

		assert_int_equal(taken, plain_oracle(p, &d, expected));
		assert_memory_equal(chosen, expected, sizeof chosen);
		most = MAX(most, taken);
	}
	assert_true(most >= 5);
	pair_free(p);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(test_it_chooses_what_rescoring_every_summary_would)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
