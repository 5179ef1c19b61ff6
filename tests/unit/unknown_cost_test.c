/* The spelling code must be a probability distribution, or a loss that includes it is no code length. */
#include <math.h>

#include "base/unicode.h"
#include "token/unknown_cost.h"
#include "unit.h"

/* A word that starts with `prefix` ends there or goes on with some character, and those chances must add up. */
static void test_every_step_sums_to_one(void **state)
{
	static const char *const prefixes[] = {"", "q", "Zü", "7", "жук", "山", "한", "🐐"};
	const double end = exp(-unknown_word_nats(span_of("")));
	Buffer word = {0};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		const double prefix_nats = unknown_word_nats(span_of(prefixes[i]));
		double total = end;

		for (CodePoint c = 0; c <= 0x10ffff; c = c == 0xd7ff ? 0xe000 : c + 1) {
			word.count = 0;
			buffer_add(&word, span_of(prefixes[i]));
			unicode_put(&word, c);
			total += exp(prefix_nats - unknown_word_nats(buffer_span(&word)));
		}
		assert_true(fabs(total - 1) < 1e-9);
	}
	free(word.at);
}

static void test_words_of_any_script_cost_less_than_their_bytes(void **state)
{
	static const char *const words[] = {"goatherd", "Ziegenkäse", "пастух", "βοσκός",
	                                    "الراعي",   "चरवाहा",     "牧羊人", "염소치기"};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		const double bits = unknown_word_nats(span_of(words[i])) / M_LN2, bytes = (double)strlen(words[i]);

		assert_true(bits > 2 * bytes && bits < 8 * bytes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_step_sums_to_one),
		cmocka_unit_test(test_words_of_any_script_cost_less_than_their_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
