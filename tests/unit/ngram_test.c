#include "unit.h"

#include "base/random.h"
#include "ngram/kneser_ney.h"
#include "ngram/trie.h"

enum { WORDS = 60 /* ids, of which the last few never occur */, LONGEST = 12 };

/* A sentence with its markers. Words are skewed and depend on the one before, as in real text. */
static size_t draw_sentence(uint64_t number, Id *ids)
{
	Random random = random_keyed(0, number);
	const size_t count = random_below(&random, LONGEST - 1) + 2;

	ids[0] = ID_BOS;
	for (size_t i = 1; i < count - 1; i++) {
		const Id id = (ids[i - 1] * 7 + (Id)(pow(random_uniform(&random), 4) * 50)) % (WORDS - 5);

		ids[i] = id < ID_FIRST_WORD ? ID_UNK : id;
	}
	ids[count - 1] = ID_EOS;
	return count;
}

static Counts count_sentences(uint64_t from, uint64_t to, int order)
{
	IdList text = {0};

	for (uint64_t s = from; s < to; s++) {
		ARRAY_RESERVE(text, text.count + LONGEST);
		text.count += draw_sentence(s, text.at + text.count);
	}
	return counts_take(&text, order, WORDS);
}

static Backoff *estimate(uint64_t sentences, int order, size_t budget)
{
	KneserNey *k = kneser_ney_new(order, budget);
	Id ids[LONGEST];

	for (uint64_t s = 0; s < sentences; s++)
		kneser_ney_add(k, ids + 1, draw_sentence(s, ids) - 2);
	return kneser_ney_finish(k, WORDS, true);
}

static Span spell(const Counts *c, int n, uint32_t i, Id *ids)
{
	for (int k = n; k > 0; i = c->level[k--].at[i].prefix)
		ids[k - 1] = c->level[k].at[i].word;
	return (Span){(const char *)ids, n * sizeof *ids};
}

static void assert_links_hold(const Counts *c)
{
	Id whole[LONGEST], suffix[LONGEST];

	for (int n = 2; n <= c->order; n++) {
		for (uint32_t i = 0; i < c->level[n].count; i++) {
			const Span expected = span_skip(spell(c, n, i, whole), sizeof(Id));

			assert_true(span_equal(spell(c, n - 1, c->level[n].at[i].suffix, suffix), expected));
		}
	}
}

/* Checks both ways of asking on held-out sentences, and returns the mean of -log P. */
static double checked_loss(const Backoff *b)
{
	double loss = 0, tokens = 0;
	float p[WORDS];
	Id ids[LONGEST];

	for (uint64_t s = 1000000; s < 1000200; s++) {
		for (size_t length = 1, count = draw_sentence(s, ids); length < count; length++, tokens++) {
			double sum = 0;

			backoff_distribution(b, ids, length, p);
			for (Id w = 0; w < WORDS; w++) {
				assert_true(p[w] == backoff_probability(b, ids, length, w));
				assert_true(w == ID_BOS ? p[w] == 0 : p[w] > 0);
				sum += p[w];
			}
			assert_float_equal(sum, 1, 1e-5);
			loss -= logf(p[ids[length]]);
		}
	}
	return loss / tokens;
}

TEST(counts_equal_those_of_a_hash_table)
{
	Counts c = count_sentences(0, 500, 6);
	uint32_t *expected = NEW(uint32_t, 500 * LONGEST * 6), found = 0;
	Table table = {0};
	Id ids[LONGEST];

	for (uint64_t s = 0; s < 500; s++)
		for (size_t i = 0, count = draw_sentence(s, ids); i < count; i++)
			for (size_t n = 1; n <= 6 && i + n <= count; n++)
				expected[table_add(&table, (Span){(const char *)(ids + i), n * sizeof *ids})]++;
	for (int n = 1; n <= 6; n++) {
		for (uint32_t i = 0; i < c.level[n].count; i++) {
			const uint32_t number = table_find(&table, spell(&c, n, i, ids));

			assert_int_equal(c.level[n].at[i].count, number == TABLE_ABSENT ? 0 : expected[number]);
			found += number != TABLE_ABSENT;
		}
	}
	assert_int_equal(found, table_size(&table));
	assert_links_hold(&c);
	counts_free(&c);
	table_free(&table);
	free(expected);
}

TEST(merged_counts_equal_those_of_the_whole)
{
	Counts whole = count_sentences(0, 500, 4), part = count_sentences(0, 100, 4);
	Counts rest = count_sentences(100, 500, 4);

	counts_merge(&part, &rest);
	for (int n = 1; n <= 4; n++) {
		assert_int_equal(part.level[n].count, whole.level[n].count);
		assert_memory_equal(part.level[n].at, whole.level[n].at, whole.level[n].count * sizeof(Gram));
	}
	counts_free(&whole);
	counts_free(&part);
}

TEST(pruning_meets_the_budget_and_keeps_the_links)
{
	Counts c = count_sentences(0, 500, 5);

	for (size_t budget = counts_size(&c); budget; budget = budget * 4 / 5) {
		counts_prune(&c, budget);
		assert_int_equal(counts_size(&c), MAX(budget, WORDS));
		assert_links_hold(&c);
	}
	counts_free(&c);
}

TEST(probabilities_sum_to_one_at_any_size_and_budget)
{
	const size_t sizes[] = {0, 1, 20, 10000}, budgets[] = {0, 1, 500, 5000};

	for (int order = 1; order <= 5; order += 2) {
		for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(budgets); i++) {
			Backoff *b = estimate(sizes[i % COUNT_OF(sizes)], order, budgets[i / COUNT_OF(sizes)]);

			checked_loss(b);
			backoff_free(b);
		}
	}
}

TEST(a_budget_costs_little_and_an_ample_one_nothing)
{
	Backoff *exact = estimate(10000, 3, 0), *small = estimate(10000, 3, 4000);
	const size_t size = exact->level[1].count + exact->level[2].count + exact->level[3].count;
	Backoff *ample = estimate(10000, 3, size);

	assert_true(size > 4 * 4000);
	assert_int_equal(small->level[1].count + small->level[2].count + small->level[3].count, 4000);
	assert_true(checked_loss(small) < 1.02 * checked_loss(exact));
	assert_true(checked_loss(ample) == checked_loss(exact));
	backoff_free(exact);
	backoff_free(small);
	backoff_free(ample);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_equal_those_of_a_hash_table),
		cmocka_unit_test(merged_counts_equal_those_of_the_whole),
		cmocka_unit_test(pruning_meets_the_budget_and_keeps_the_links),
		cmocka_unit_test(probabilities_sum_to_one_at_any_size_and_budget),
		cmocka_unit_test(a_budget_costs_little_and_an_ample_one_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
