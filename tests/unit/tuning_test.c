#include "unit.h"

#include <math.h>

#include "base/random.h"
#include "search/front.h"
#include "search/objective.h"
#include "search/plan.h"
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
	assert_value_at("x=-0.3:0.3:0.1", 0.5, "0");
	assert_value_at("x=0:1:0.1", 0.3, "0.3");
	assert_value_at("x=16:128:16", 0.13, "32");
	assert_value_at("x=16:1024:2:log", 0.5, "128");
	assert_value_at("x=1e-5:0.1:log:10", 0.3, "0.0001");
	assert_value_at("x=1e-5:0.1:10:log", 1, "0.1");
	assert_value_at("x=03,5.0", 0, "03");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.1, "a,b");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.3, "c:d");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.6, "\\n\\");
	assert_value_at("x=a\\,b,c:d,\\n\\\\,", 0.9, "");
	assert_value_at("x=a\\:b", 0.9, "a:b");
}

TEST(bad_ranges_are_refused)
{
	const char *const bad[] = {"",
	                           "x",
	                           "=0:1",
	                           "1x=0:1",
	                           "x=",
	                           "x=1:",
	                           "x=1:1",
	                           "x=a:b",
	                           "x=0:inf",
	                           "x=nan:1",
	                           "x=0:1:log",
	                           "x=0.5:2:int",
	                           "x=0:1:2",
	                           "x=a,b,a",
	                           "x=0:0x10",
	                           "x=0:1e300",
	                           "x=0:1e20:int",
	                           "x=0:1:0",
	                           "x=0:1:-1",
	                           "x=0:1:0.3",
	                           "x=1:2:9",
	                           "x=1:8:1:log",
	                           "x=0:4:0.5:int",
	                           "x=0:4:1:2",
	                           "x=0:1:nan",
	                           "x=0:1:inf"};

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
	Range ranges[] = {range_of("a=1:10:int:log"), range_of("b=x,y,z"), range_of("c=0.5:1.25:0.75")};

	for (int method = 0; search_methods[method]; method++) {
		Search *s = search_new((SearchSettings){
			.method = method, .dimensions = 3, .whales = SEARCH_WHALES, .budget = 20, .ranges = ranges});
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
static void assert_objective(Goal goal, const char *output, Finding expected, double value)
{
	const size_t size = strlen(output);

	for (size_t step = 1; step < 2 * size + 2; step += size + 1) {
		Objective o = {.goal = &goal};
		const char *reason;
		double loss;

		for (size_t at = 0; at < size; at += step)
			for (Span part = {output + at, MIN(step, size - at)}; objective_read(&o, &part);)
				continue;
		assert_int_equal(objective_end(&o, &loss, &reason), expected);
		assert_true(expected != OBJECTIVE_FOUND || goal_signed(&goal, loss) == value);
		objective_free(&o);
	}
}

#define TRAIN "epoch\tvalid_loss\tvalid_accuracy\n1\t5\t0.25\n2\t3\t0.125\n3\tnan\t0.5\n4\t4\t0.25\n"
#define SCORE "metric\tvalue\tsignature\nbleu\t0.75\tv1\n"
static const Goal lowest = {0}, highest = {.maximise = true};

TEST(the_objective_is_the_best_of_the_last_report_or_a_last_number)
{
	assert_objective(lowest, TRAIN, OBJECTIVE_FOUND, 3);
	assert_objective(lowest, "loading\n" TRAIN "done in 3 s\nsome\ttext\n", OBJECTIVE_FOUND, 3);
	assert_objective(lowest, TRAIN "epoch\tvalid_loss\n1\t7\n", OBJECTIVE_FOUND, 7);
	assert_objective(highest, TRAIN SCORE, OBJECTIVE_FOUND, 0.75);
	assert_objective((Goal){.name = "valid_accuracy", .maximise = true}, TRAIN "9\n", OBJECTIVE_FOUND, 0.5);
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
	assert_objective((Goal){.name = "absent"}, TRAIN, OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(highest, TRAIN, OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(lowest, TRAIN SCORE, OBJECTIVE_AMBIGUOUS, 0);
}

static Goal pattern(const char *expression)
{
	return (Goal){.source = SOURCE_PATTERN, .name = expression};
}

TEST(a_pattern_finds_the_last_number_however_it_is_written)
{
	const char *const log =
		"Epoch 1/2 - loss: 0.9 - val_loss: 0.25\nEpoch 2/2 - loss: 0.7 - val_loss: 1e-05.\nval_loss saved\n";
	const char *const ways[] = {
		"val_loss",          "val_loss: ",          "val_loss: (\\S+)", "val_loss: ([0-9.]+)",
		"val_loss: [0-9.]+", "val_loss: \\K[0-9]+", "(val|dev)_loss",   "(?P<x>[-0-9e]+)\\.$"};

	for (size_t i = 0; i < COUNT_OF(ways); i++)
		assert_objective(pattern(ways[i]), log, OBJECTIVE_FOUND, 1e-5);
	assert_objective(pattern("\\bloss"), log, OBJECTIVE_FOUND, 0.7);
	assert_objective(pattern("eval_loss"), "{'eval_loss': 0.5, 'epoch': 1.0}", OBJECTIVE_FOUND, 0.5);
	assert_objective(pattern("loss"), "loss tensor(0.25, grad_fn=<Mean>)\r\n", OBJECTIVE_FOUND, 0.25);
	assert_objective(pattern("loss"), "\r10% loss=3\r99% loss=-4,it=2\nloss info\n", OBJECTIVE_FOUND, -4);
	assert_objective(pattern("errors at 5"), "errors at 5: 12%\n", OBJECTIVE_FOUND, 12);
	assert_objective(pattern("(\\d+) ms"), "run 3 took 40 ms\n", OBJECTIVE_FOUND, 40);
	assert_objective(pattern("loss"), "loss 1\nloss nan\n", OBJECTIVE_MISSING, 0);
	assert_objective(pattern("loss"), "7\n", OBJECTIVE_MISSING, 0);
}

TEST(a_pattern_that_could_be_misread_is_refused)
{
	assert_objective(pattern("loss"), "loss: 0.9 - val_loss: 0.25\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("size"), "size 1,234\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("elapsed"), "elapsed 0:03.5\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("cost.*([0-9.]+)"), "cost 0.125\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("cost.*?([0-9.]+)"), "cost -0.125\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("Accuracy"), "Accuracy: 93%\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(pattern("val_acc=(.*)"), "val_acc=0.5\n", OBJECTIVE_AMBIGUOUS, 0);
}

TEST(a_key_gives_the_last_value_or_the_best_of_a_curve)
{
	const Goal key = {.source = SOURCE_KEY, .name = "eval.cost"};

	assert_objective(key, "{\"eval.cost\": 1}\nINFO {\"eval\": {\"cost\": 2}} ok\n{\"lr\": 9}\n{\n",
	                 OBJECTIVE_FOUND, 2);
	assert_objective(key, "{\"note\": \"NaN\\\"\", \"norm\": -Infinity, \"eval.cost\": \"2.5\"}", OBJECTIVE_FOUND,
	                 2.5);
	assert_objective(key, "{\"epoch\": 1, \"eval.cost\": 1}\n{\"epoch\": 2, \"eval.cost\": 3}\n", OBJECTIVE_FOUND,
	                 1);
	assert_objective(key, "{\"epoch\": 1, \"eval.cost\": 1}\n{\"eval.cost\": 3}\n", OBJECTIVE_FOUND, 3);
	assert_objective(key, "{\"eval.cost\": 1}\n{\"eval.cost\": NaN}\n", OBJECTIVE_MISSING, 0);
	assert_objective(key, "{\"eval.cost\": 1}\r{\"eval.cost\": 2}\r", OBJECTIVE_FOUND, 2);
	assert_objective(key, "{\"eval.cost\": 1}\n{\"eval.cost\": 2,}\n", OBJECTIVE_AMBIGUOUS, 0);
	assert_objective(key, "{\"eval.cost\": [1, 2]}\n", OBJECTIVE_AMBIGUOUS, 0);
}

TEST(a_long_line_takes_bounded_memory_and_is_not_a_number)
{
	char *digits = memset(NEW(char, 1 << 20), '0', 1 << 20);
	Objective o = {.goal = &lowest};
	const char *reason;
	double loss;

	for (int i = 0; i < 100; i++)
		assert_false(objective_read(&o, &(Span){digits, 1 << 20}));
	assert_true(o.line.capacity < 4 * OBJECTIVE_MAX_LINE);
	assert_int_equal(objective_end(&o, &loss, &reason), OBJECTIVE_MISSING);
	objective_free(&o);
	free(digits);
}

#define CURVE(...) ((Curve){.report = 1, .lowest = {(double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})), 0}})

TEST(only_a_trial_that_is_behind_its_rivals_is_stopped)
{
	const Trial finished[] = {
		{.status = TRIAL_OK, .loss = 4, .curve = CURVE(6, 5, 4.5, 4)},
		{.status = TRIAL_OK, .loss = 2, .curve = CURVE(7, 4, 3, 2)},
		{.status = TRIAL_FAILED},
		{.status = TRIAL_OK, .loss = 4.5, .curve = CURVE(5, 4.8, 4.6, 4.5)},
	};
	Curve elsewhere = CURVE(9, 8.9), shorter = CURVE(9, 8.9);

	elsewhere.report = 2;
	shorter.rung = 1;
	assert_true(stopping_is_due(&CURVE(9, 8.9), finished, 4));
	assert_true(stopping_is_due(&CURVE(INFINITY, INFINITY), finished, 4));
	assert_false(stopping_is_due(&CURVE(9, 8.9), finished, 0));
	assert_false(stopping_is_due(&CURVE(8, 4.1), finished, 4)); /* close behind */
	assert_false(stopping_is_due(&CURVE(12, 6), finished, 4));  /* gaining fast */
	assert_false(stopping_is_due(&elsewhere, finished, 4));
	assert_false(stopping_is_due(&shorter, finished, 4));
	assert_false(stopping_is_due(&CURVE(9), finished, 4));                /* the best began worst */
	assert_false(stopping_is_due(&CURVE(9, 8.9, 8.8, 8.7), finished, 4)); /* nothing is left to save */
}

/* Gaps double with each row, so 0.25 behind after the first is 1 behind after the third. */
TEST(a_stopped_trial_is_forecast_from_how_curves_fan_out)
{
	Trial finished[12] = {{.status = TRIAL_STOPPED, .loss = 9.25, .curve = CURVE(9.25)}, {.status = TRIAL_FAILED}};
	double rows[12][3];

	for (int i = 2; i < 12; i++) {
		for (int row = 0; row < 3; row++)
			rows[i][row] = 9 - 2 * row + 0.05 * (i - 2) * (1 << row);
		finished[i] = (Trial){
			.status = TRIAL_OK, .loss = rows[i][2], .curve = {.report = 1, .lowest = {rows[i], 3, 0}}};
	}
	double *losses = stopping_final_losses(finished, 12);

	assert_float_equal(losses[0], 6, 0.05);
	assert_true(isnan(losses[1]) && losses[2] == 5);
	free(losses);
}

/* Sixty trials, of which two are always under way. */
static Trials run_plan(const Problem *p, SearchMethod method, uint64_t seed, void (*judge)(Trial *))
{
	const Plan plan = {.problem = p, .method = method, .whales = SEARCH_WHALES, .seed = seed, .trials = 60};
	Trials trials = {0};

	for (size_t i = 0; i < plan.trials; i++) {
		double *values = NEW(double, p->dimensions);
		Trial *t = trials_reach(&trials, i);

		assert_true(plan_next(&plan, &trials, i, i - MIN(i, 2), (double)(i + 1) / 60, values));
		*t = (Trial){.values = values, .status = TRIAL_OK};
		judge(t);
	}
	return trials;
}

/* A curve of ten rows, which ends lowest at x = 0.7 and y = 0.3. A trial with x below 0.1 fails. */
static void follow_curve(Trial *t, const Trials *trials, size_t known)
{
	t->status = t->values[0] < 0.1 ? TRIAL_FAILED : TRIAL_OK;
	t->curve.report = 1;
	for (int row = 1; row <= 10 && t->status == TRIAL_OK; row++) {
		t->loss = hypot(t->values[0] - 0.7, t->values[1] - 0.3) + 0.1 / row;
		ARRAY_PUSH(t->curve.lowest, t->loss);
		if (stopping_is_due(&t->curve, trials->at, known))
			t->status = TRIAL_STOPPED;
	}
}

TEST(a_search_that_stops_most_of_its_trials_still_closes_in)
{
	Range ranges[] = {range_of("x=0:1"), range_of("y=0:1")};
	const Problem p = {.ranges = ranges, .dimensions = 2};

	for (uint64_t seed = 0; seed < 3; seed++) {
		const Plan plan = {
			.problem = &p, .method = SEARCH_WHALE, .whales = SEARCH_WHALES, .seed = seed, .trials = 40};
		Trials trials = {0};
		size_t rows = 0;

		for (size_t i = 0; i < plan.trials; i++) {
			double *values = NEW(double, p.dimensions);
			Trial *t = trials_reach(&trials, i);

			assert_true(plan_next(&plan, &trials, i, i, 0, values));
			t->values = values;
			follow_curve(t, &trials, i);
			rows += t->curve.lowest.count;
		}
		const Front best = front_of(&p, trials.at, trials.count);

		assert_true(rows < 40 * 10 * 2 / 3);
		assert_float_equal(best.at[0]->values[0], 0.7, 0.02);
		assert_float_equal(best.at[0]->values[1], 0.3, 0.02);
		free(best.at);
		trials_free(&trials);
	}
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		range_free(&ranges[i]);
}

/* The best x is 0.2 on the first rung, 0.45 on the second and 0.7 on the last. */
static void misleading_loss(Trial *t)
{
	t->loss = pow(t->values[0] - 0.2 - 0.25 * t->values[2], 2) + pow(t->values[1] - 0.3, 2) - t->values[2];
}

TEST(halving_finds_what_short_trials_hide_and_ends_at_full_length)
{
	Range ranges[] = {range_of("x=0:1"), range_of("y=0:1"), range_of("epochs=1,3,9")};
	const Problem p = {.ranges = ranges, .dimensions = 3, .has_budget = true};

	for (uint64_t seed = 0; seed < 3; seed++) {
		Trials trials = run_plan(&p, SEARCH_WHALE, seed, misleading_loss);
		const Front best = front_of(&p, trials.at, trials.count);
		double epochs = 0;

		for (size_t i = 0; i < trials.count; i++)
			epochs += pow(3, trials.at[i].values[2]);
		assert_true(epochs < 0.6 * 60 * 9);
		assert_true(trials.at[0].values[2] == 0 && best.count == 1 && best.at[0]->values[2] == 2);
		assert_float_equal(best.at[0]->values[0], 0.7, 0.05);
		assert_float_equal(best.at[0]->values[1], 0.3, 0.05);
		free(best.at);
		trials_free(&trials);
	}
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		range_free(&ranges[i]);
}

/* The front is 1 - x^2 against x, where y is 0.6. The second objective has a scale of its own. */
static void hollow_losses(Trial *t)
{
	t->loss = t->values[0];
	t->second_loss = 1000 * (1 - pow(t->values[0], 2) + 2 * fabs(t->values[1] - 0.6));
}

/* The area of the unit square above the front that a search finds. The true front leaves a third. */
static double hypervolume(const Problem *p, SearchMethod method, uint64_t seed)
{
	Trials trials = run_plan(p, method, seed, hollow_losses);
	const Front front = front_of(p, trials.at, trials.count);
	size_t undominated = 0;
	double area = 0;

	for (const Trial *a = trials.at; a < trials.at + trials.count; a++) {
		bool beaten = false;

		for (const Trial *b = trials.at; b < trials.at + trials.count; b++)
			beaten |= b != a && b->loss <= a->loss && b->second_loss <= a->second_loss;
		undominated += !beaten;
	}
	assert_int_equal(front.count, undominated);
	for (size_t i = 0; i < front.count; i++)
		area += ((i + 1 < front.count ? front.at[i + 1]->loss : 1) - front.at[i]->loss) *
		        fmax(1 - front.at[i]->second_loss / 1000, 0);
	free(front.at);
	trials_free(&trials);
	return area;
}

TEST(two_objectives_fill_a_hollow_front)
{
	Range ranges[] = {range_of("x=0:1"), range_of("y=0:1")};
	const Problem p = {.ranges = ranges, .dimensions = 2, .goals[1].name = "second"};
	double ours = 0, random = 0;

	for (uint64_t seed = 0; seed < 5; seed++) {
		ours += hypervolume(&p, SEARCH_WHALE, seed) / 5;
		random += hypervolume(&p, SEARCH_RANDOM, seed) / 5;
	}
	assert_true(ours > 0.25 && ours > 1.25 * random);
	for (size_t i = 0; i < COUNT_OF(ranges); i++)
		range_free(&ranges[i]);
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
		cmocka_unit_test(a_pattern_finds_the_last_number_however_it_is_written),
		cmocka_unit_test(a_pattern_that_could_be_misread_is_refused),
		cmocka_unit_test(a_key_gives_the_last_value_or_the_best_of_a_curve),
		cmocka_unit_test(a_long_line_takes_bounded_memory_and_is_not_a_number),
		cmocka_unit_test(only_a_trial_that_is_behind_its_rivals_is_stopped),
		cmocka_unit_test(a_stopped_trial_is_forecast_from_how_curves_fan_out),
		cmocka_unit_test(a_search_that_stops_most_of_its_trials_still_closes_in),
		cmocka_unit_test(halving_finds_what_short_trials_hide_and_ends_at_full_length),
		cmocka_unit_test(two_objectives_fill_a_hollow_front),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
