/* The fast paths under the metrics, against plain loops, on random texts of every awkward length. */
#include "unit.h"

#include "base/random.h"
#include "metric/edit_distance.h"
#include "metric/lcs.h"
#include "metric/overlap.h"
#include "metric/rouge.h"
#include "text/porter.h"

static const size_t lengths[] = {0, 1, 2, 5, 6, 58, 59, 60, 63, 64, 65, 66, 123, 124, 128, 129, 300, 301};

enum { REFS = 2, LONGEST = 301 };

/* Few kinds of word, so that long n-grams recur. Their sizes lie on both sides of a lexicon key's. The
 * last is rare, and never in the hypothesis.
 */
static void set_random_texts(Pair *p, size_t hyp_length, size_t ref_length)
{
	static const char *const words[] = {"a ", "eight_ch  ", "eight_cha ", "rare "};
	Random random = random_keyed(hyp_length, ref_length);
	Buffer texts[1 + REFS] = {0};

	for (size_t t = 0; t < COUNT_OF(texts); t++)
		for (size_t i = 0; i < (t ? ref_length / t : hyp_length); i++)
			buffer_add(&texts[t],
			           span_of(words[t && random_below(&random, 20) == 0 ? 3 : random_below(&random, 3)]));
	pair_set(p, buffer_span(&texts[0]), (Span[]){buffer_span(&texts[1]), buffer_span(&texts[2])}, REFS);
	assert_int_equal(p->hyp.ids.count, hyp_length);
	assert_in_range(lexicon_size(&p->lexicon), 0, COUNT_OF(words));
	for (size_t t = 0; t < COUNT_OF(texts); t++)
		free(texts[t].at);
}

static void for_all_lengths(void (*check)(Pair *))
{
	Pair *p = pair_new(TOKENIZE_SPACES, (TokenizeSettings){0});

	for (size_t h = 0; h < COUNT_OF(lengths); h++)
		for (size_t r = 0; r < COUNT_OF(lengths); r++) {
			set_random_texts(p, lengths[h], lengths[r]);
			check(p);
		}
	pair_free(p);
}

static size_t occurrences(const Id *gram, size_t order, WordIds text)
{
	size_t count = 0;

	for (size_t i = 0; i + order <= text.count; i++) {
		size_t same = 0;

		while (same < order && text.at[i + same] == gram[same])
			same++;
		count += same == order;
	}
	return count;
}

static void check_overlap(Pair *p)
{
	const Id *hyp = p->hyp.ids.at;

	for (size_t order = 1; order <= OVERLAP_MAX_ORDER; order++) {
		size_t shared = 0, with_first = 0;

		for (size_t i = 0; i + order <= p->hyp.ids.count; i++) {
			const size_t rank = occurrences(hyp + i, order, (WordIds){hyp, i + order});

			with_first += rank <= occurrences(hyp + i, order, text_words(&p->refs.at[0]));
			shared += rank <= occurrences(hyp + i, order, text_words(&p->refs.at[0])) ||
			          rank <= occurrences(hyp + i, order, text_words(&p->refs.at[1]));
		}
		assert_int_equal(overlap_count(p, p->refs.at, REFS, (int)order).shared[order - 1], shared);
		assert_int_equal(overlap_count(p, p->refs.at, 1, (int)order).shared[order - 1], with_first);
	}
}

TEST(overlap_is_the_clipped_count)
{
	for_all_lengths(check_overlap);
}

static void check_subsequence(Pair *p)
{
	static unsigned table[LONGEST + 1][LONGEST + 1];
	const WordIds hyp = text_words(&p->hyp), ref = text_words(&p->refs.at[0]);
	bool expected[LONGEST] = {0}, marked[LONGEST] = {0};

	for (size_t i = 0; i < ref.count; i++)
		for (size_t j = 0; j < hyp.count; j++)
			table[i + 1][j + 1] =
				ref.at[i] == hyp.at[j] ? table[i][j] + 1 : MAX(table[i][j + 1], table[i + 1][j]);
	assert_int_equal(lcs_length(p, ref, hyp), table[ref.count][hyp.count]);
	for (size_t i = ref.count, j = hyp.count; i && j;)
		if (ref.at[i - 1] == hyp.at[j - 1]) {
			expected[--i] = true;
			j--;
		} else if (table[i][j - 1] > table[i - 1][j]) {
			j--;
		} else {
			i--;
		}
	lcs_trace(p, ref, hyp, marked);
	assert_memory_equal(marked, expected, sizeof marked);
}

TEST(subsequence_is_the_one_in_the_full_table)
{
	for_all_lengths(check_subsequence);
}

static void check_edit_distance(Pair *p)
{
	const WordIds hyp = text_words(&p->hyp), ref = text_words(&p->refs.at[0]);
	static size_t table[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= ref.count; i++)
		for (size_t j = 0; j <= hyp.count; j++)
			table[i][j] = !i || !j ? i + j
			                       : MIN(MIN(table[i - 1][j], table[i][j - 1]) + 1,
			                             table[i - 1][j - 1] + (ref.at[i - 1] != hyp.at[j - 1]));
	assert_int_equal(edit_distance(p, ref, hyp), table[ref.count][hyp.count]);
}

TEST(edit_distance_is_the_one_in_the_full_table)
{
	for_all_lengths(check_edit_distance);
}

TEST(rouge_n_serves_other_code)
{
	Pair *p = pair_new(TOKENIZE_ROUGE, (TokenizeSettings){.stem = true});
	const Span reference = span_of("We fed the goats at dawn.");

	pair_set(p, span_of("we fed the goat"), &reference, 1);
	assert_float_equal(rouge_n(p, 1).f, 0.8, 1e-6);
	assert_float_equal(rouge_n(p, 2).recall, 0.6, 1e-6);
	pair_free(p);
}

TEST(stems_are_nltks)
{
	Span rest = span_of("days day dying die skies sky news news fly fli using use is is geology geolog "
	                    "hopefully hope ties tie spied spi agreed agre hopping hop filing file falling fall "
	                    "conditionally condit adoption adopt controlling control cafés café éies éie és és");
	Buffer word = {0};

	for (Span whole, stem; span_token(&rest, &whole) && span_token(&rest, &stem); word.count = 0) {
		buffer_add(&word, whole);
		porter_stem(&word);
		assert_int_equal(word.count, stem.size);
		assert_memory_equal(word.at, stem.data, stem.size);
	}
	free(word.at);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(overlap_is_the_clipped_count),
		cmocka_unit_test(subsequence_is_the_one_in_the_full_table),
		cmocka_unit_test(edit_distance_is_the_one_in_the_full_table),
		cmocka_unit_test(rouge_n_serves_other_code),
		cmocka_unit_test(stems_are_nltks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
