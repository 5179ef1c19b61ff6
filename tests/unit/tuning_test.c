#include "unit.h"

#include <math.h>

#include "base/random.h"
#include "search/objective.h"
#include "search/search.h"
#include "search/stopping.h"

static Range range_of(const char *text)
{
	Range r;

	assert_null(range_parse(&r, text));
	return r;
}

static void assert_value_at(const char *range, double position, const char *expected)
{
	Range r = range_of(range);
	char *text = range_format(&r, range_value(&r, position));

	assert_string_equal(text, expected);
	free(text);
	range_free(&r);
}

TEST(ranges_map_positions_to_short_values)
{
	assert_value_at("x=-5:5", 0.5 - 1e-9, "0");
	assert_value_at("x=0:1", 1.0 / 3, "0.3333");
	assert_value_at("x=1e-4:1e-2:log", 0.25, "0.00031623");
	assert_value_at("x=1000000:1000001", 1.0 / 3, "1000000.3333");
	assert_value_at("x=0.1:0.12345678901234568", 1, "0.12345678901234568");
	assert_value_at("x=1:4:int", 0.24, "1");
	assert_value_at("x=1:4:int", 0.26, "2");
	assert_value_at("x=1:4:int", 1, "4");
	assert_value_at("x=1:1e12:log:int", 1, "1000000000000");
	assert_value_at("x=03,5.0", 0, "03");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.1, "a,b");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.3, "c:d");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.6, "\\n\\");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.9, "");
	assert_value_at("x=a\\:b", 0.9, "a:b");
}

TEST(bad_ranges_are_refused)
{
	const char *const bad[] = {"",        "x",       "=0:1",     "1x=0:1",    "x=",          "x=1:",
	                           "x=1:1",   "x=a:b",   "x=0:inf",  "x=nan:1",   "x=0:1:log",   "x=0.5:2:int",
	                           "x=0:1:2", "x=a,b,a", "x=0:0x10", "x=0:1e300", "x=0:1e20:int"};

	for (size_t i = 0; i < COUNT_OF(bad); i++) {
		Range r;

		assert_non_null(range_parse(&r, bad[i]));
		range_free(&r);
	}
}

TEST(any_range_that_is_accepted_gives_values_that_read_back)
{
	const char *const pieces[] = {"0", "1", "7",    "-",    ".", "e",  "99",
	                              ":", ":", ":int", ":log", ",", "\\", "0000000"};
	Random random = random_keyed(1, 0);
	int numeric = 0;

	for (int i = 0; i < 200000; i++) {
		Buffer text = {0};
		Range r;
		double read;

		buffer_printf(&text, "x=");
		for (size_t n = 1 + random_below(&random, 8); n > 0; n--)
			buffer_printf(&text, "%s", pieces[random_below(&random, COUNT_OF(pieces))]);
		if (!range_parse(&r, text.at)) {
			const double value = range_value(&r, random_uniform(&random));
			char *written = range_format(&r, value);

			assert_true(range_read(&r, written, &read) && fabs(read - value) <= 1e-14 * fabs(value));
			assert_true(fabs(range_value(&r, range_position(&r, value)) - value) <= 1e-12 * fabs(value));
			numeric += table_size(&r.choices) == 0;
			free(written);
		}
		range_free(&r);
		free(text.at);
	}
	assert_true(numeric > 500);
}

TEST(every_method_tries_each_point_of_a_finite_space_once)
{
	Range ranges[] = {range_of("a=1:10:int:log"), range_of("b=x,y,z"), range_of("c=3,5")};

	for (int method = 0; search_methods[method]; method++) {
		Search *s = search_new((SearchSettings){method, 3, SEARCH_WHALES, 20, 0, NULL, ranges});
		bool tried[11][3][2] = {0};
		int count = 0;

		for (double p[3]; search_ask(s, p); count++) {
			bool *cell = &tried[(int)range_value(&ranges[0], p[0])][(int)range_value(&ranges[1], p[1])]
			                   [(int)range_value(&ranges[2], p[2])];

			assert_false(*cell);
			*cell = true;
			if (count >= 4) /* four are always under way */
				search_tell(s, count % 7);
		}
		assert_int_equal(count, 60);
		search_free(s);
	}
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		range_free(&ranges[i]);
}

/* The outcome must not depend on how the output is cut into reads. */
static void assert_objective(Problem problem, const char *output, Finding expected, double value)
{
	const size_t size = strlen(output);

	for (size_t step = 1; step < 2 * size + 2; step += size + 1) {
		Objective o = {.problem = &problem};
		const char *reason;
		double loss;

		for (size_t at = 0; at < size; at += step)
			for (Span part = {output + at, MIN(step, size - at)}; objective_read(&o, &part);)
				continue;
		assert_int_equal(objective_end(&o, &loss, &reason), expected);
		assert_true(expected != OBJECTIVE_FOUND || problem_signed(&problem, loss) == value);
		objective_free(&o);
	}
}

#define TRAIN "epoch\tvalid_loss\tvalid_accuracy\n1\t5\t0.25\n2\t3\t0.125\n3\tnan\t0.5\n4\t4\t0.25\n"
#define SCORE "metric\tvalue\tsignature\nbleu\t0.75\tv1\n"
static const Problem lowest = {0}, highest = {.maximise = true};

TEST(the_objective_is_the_best_of_the_last_report_or_a_last_number)
{
	assert_objective(lowest, TRAIN, OBJECTIVE_FOUND, 3);
	assert_objective(lowest, "loading\n" TRAIN "done in 3 s\nsome\ttext\n", OBJECTIVE_FOUND, 3);
	assert_objective(lowest, TRAIN "epoch\tvalid_loss\n1\t7\n", OBJECTIVE_FOUND, 7);
	assert_objective(highest, TRAIN SCORE, OBJECTIVE_FOUND, 0.75);
	assert_objective((Problem){.column = "valid_accuracy", .maximise = true}, TRAIN "9\n", OBJECTIVE_FOUND, 0.5);
	assert_objective(highest, TRAIN "1\n -2e1 \n\n", OBJECTIVE_FOUND, -20);
	assert_objective(lowest, "valid_loss\n2\n1\n3", OBJECTIVE_FOUND, 1);
	assert_objective(lowest,
	                 "\xef\xbb\xbf"
	                 "Epoch\t Valid_Loss\r\n1\t2\r\n\r\n2\t1.5",
	                 OBJECTIVE_FOUND, 1.5);
}

TEST(output_without_a_finite_objective_is_missing_one)
{
	const char *const outputs[] = {"",      "1\ndone\n", "loss 0.5\n",         "0,5\n",
	                               "nan\n", "-inf\n",    "epoch\tvalid_loss\n"};

	for (size_t i = 0; i < COUNT_OF(outputs); i++)
		assert_objective(lowest, outputs[i], OBJECTIVE_MISSING, 0);
	assert_objective(highest, TRAIN "metric\tvalue\nbleu\tNA\n", OBJECTIVE_MISSING, 0);
}

TEST(ambiguous_output_is_refused)
{
	assert_objective(highest, SCORE "chrf\t0.5\tv1\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(highest, "line\tvalue\n1\t0.5\n2\t1\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(lowest, "value\tvalue\n1\t2\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(lowest, TRAIN "name\tscore\na\t1\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective((Problem){.column = "absent"}, TRAIN, OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(highest, TRAIN, OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(lowest, TRAIN SCORE, OBJECTIVE_AMBIGUOUS, 0);
}

TEST(a_long_line_takes_bounded_memory_and_is_not_a_number)
{
	char *digits = memset(NEW(char, 1 << 20), '0', 1 << 20);
	Objective o = {.problem = &lowest};
	const char *reason;
	double loss;

	for (int i = 0; i < 100; i++)
		assert_false(objective_read(&o, &(Span){digits, 1 << 20}));
	assert_true(o.line.capacity < 4 * OBJECTIVE_MAX_LINE);
	assert_int_equal(objective_end(&o, &loss, &reason), OBJECTIVE_MISSING);
	objective_free(&o);
	free(digits);
}

#define CURVE(...) ((Curve){1, {(double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})), 0}})

TEST(only_a_trial_that_is_behind_its_rivals_is_stopped)
{
	const Trial finished[] = {
		{.status = TRIAL_OK, .loss = 4, .curve = CURVE(6, 5, 4.5, 4)},
		{.status = TRIAL_OK, .loss = 2, .curve = CURVE(7, 4, 3, 2)},
		{.status = TRIAL_FAILED},
		{.status = TRIAL_OK, .loss = 4.5, .curve = CURVE(5, 4.8, 4.6, 4.5)},
	};
	Curve elsewhere = CURVE(9, 8.9);

	elsewhere.report = 2;
	assert_true(stopping_is_due(&CURVE(9, 8.9), finished, 4));
	assert_true(stopping_is_due(&CURVE(INFINITY, INFINITY), finished, 4));
	assert_false(stopping_is_due(&CURVE(9, 8.9), finished, 0));
	assert_false(stopping_is_due(&CURVE(12, 6), finished, 4)); /* gaining fast */
	assert_false(stopping_is_due(&elsewhere, finished, 4));
	assert_false(stopping_is_due(&CURVE(6.9), finished, 4));              /* the best began worse */
	assert_false(stopping_is_due(&CURVE(9, 8.9, 8.8, 8.7), finished, 4)); /* nothing is left to save */
	const double guess =
		stopping_final_loss(&(Trial){.status = TRIAL_STOPPED, .loss = 6, .curve = CURVE(8, 6)}, finished, 4);

	assert_true(guess > 2 && guess < 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ranges_map_positions_to_short_values),
		cmocka_unit_test(bad_ranges_are_refused),
		cmocka_unit_test(any_range_that_is_accepted_gives_values_that_read_back),
		cmocka_unit_test(every_method_tries_each_point_of_a_finite_space_once),
		cmocka_unit_test(the_objective_is_the_best_of_the_last_report_or_a_last_number),
		cmocka_unit_test(output_without_a_finite_objective_is_missing_one),
		cmocka_unit_test(ambiguous_output_is_refused),
		cmocka_unit_test(a_long_line_takes_bounded_memory_and_is_not_a_number),
		cmocka_unit_test(only_a_trial_that_is_behind_its_rivals_is_stopped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
