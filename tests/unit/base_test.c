#include "unit.h"

#include "base/random.h"
#include "cmd/cli.h"
#include "io/reader.h"
#include "token/vocab.h"

TEST(fields_keep_empty_ones_and_tokens_do_not)
{
	Span rest = span_of("a\t\tb\t"), piece;
	Buffer seen = {0};

	while (span_field(&rest, '\t', &piece))
		buffer_printf(&seen, "[%.*s]", SPAN_SHOWN(piece));
	for (rest = span_of("  x \u2026" SENTENCE_MARK "y " SENTENCE_MARK " "); span_token(&rest, &piece);)
		buffer_printf(&seen, "(%.*s)", SPAN_SHOWN(piece));
	assert_string_equal(buffer_string(&seen), "[a][][b][](x)(\u2026)(y)");
	free(seen.at);
}

TEST(table_numbers_keys_in_order_through_growth)
{
	Table t = {0};

	for (int pass = 0; pass < 2; pass++)
		for (uint32_t i = 0; i < 5000; i++)
			assert_int_equal(table_add(&t, (Span){(const char *)&i, sizeof i}), i);
	assert_int_equal(table_find(&t, span_of("")), TABLE_ABSENT);
	table_clear(&t);
	assert_int_equal(table_add(&t, span_of("")), 0);
	table_free(&t);
}

TEST(marker_spellings_are_ordinary_words)
{
	Vocab v = {0};

	assert_int_equal(vocab_find(&v, span_of("</s>")), ID_UNK);
	assert_int_equal(vocab_add(&v, span_of("</s>")), ID_FIRST_WORD);
	vocab_free(&v);
}

TEST(utf8_check_stops_at_the_first_bad_byte)
{
	assert_int_equal(utf8_valid_prefix(span_of("a long line, caf\xc3\xa9")), 18);
	assert_int_equal(utf8_valid_prefix(span_of("a long line, caf\xe9 au lait")), 16);
	assert_int_equal(utf8_valid_prefix(span_of("\xed\xa0\x80")), 0); /* a surrogate */
	assert_int_equal(utf8_valid_prefix((Span){"abc\0defghijk", 12}), 3);
}

TEST(seed_zero_gives_normal_draws)
{
	enum { DRAWS = 100000 };
	Random r = random_keyed(0, 0);
	double sum = 0, squares = 0;

	for (int i = 0; i < DRAWS; i++) {
		const double x = random_normal(&r);

		sum += x;
		squares += x * x;
	}
	assert_true(fabs(sum / DRAWS) < 0.02 && fabs(squares / DRAWS - 1) < 0.02);
}

TEST(option_values_are_checked_and_read_back)
{
	double x = 0;
	int n = 0;
	const OptionValue real = OPT_REAL(&x, 0, 1), whole = OPT_INT(&n, 1, 1000);
	Buffer text = {0};

	assert_false(option_format(&whole, &text));
	assert_false(option_set(&real, "nan") || option_set(&real, "") || option_set(&real, "0.5x"));
	assert_false(option_set(&whole, "1.5") || option_set(&whole, "1001"));
	assert_true(option_set(&whole, "1e3") && n == 1000);
	assert_true(option_set(&real, "0.30000000000000004") && option_format(&real, &text));
	assert_string_equal(text.at, "0.30000000000000004");
	free(text.at);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fields_keep_empty_ones_and_tokens_do_not),
		cmocka_unit_test(table_numbers_keys_in_order_through_growth),
		cmocka_unit_test(marker_spellings_are_ordinary_words),
		cmocka_unit_test(utf8_check_stops_at_the_first_bad_byte),
		cmocka_unit_test(seed_zero_gives_normal_draws),
		cmocka_unit_test(option_values_are_checked_and_read_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
