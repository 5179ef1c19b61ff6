/* Reading a back-off model from ARPA text and from a frame, whole or damaged. */
#include "unit.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"
#include "ngram/arpa.h"
#include "ngram/trie.h"

/* In SRILM's manner: unsorted, weights left out, no <unk>, and "a b </s>" kept though "b </s>" was pruned. */
static const char sample[] = "a comment\n\\data\\\nngram 1=5\nngram  2 = 3\nngram 3=1\n\n"
			     "\\1-grams:\n-1 </s>\n-99 <s> -0.5\n-0.5 a -0.25\n-7.5e-1 b 0.125\n-2 \\<s>\n\n"
			     "\\2-grams:\n-0.2\ta b\t-0.1\n-0.4 <s> b\n-0.3 <s> a\n\n"
			     "\\3-grams:\n-0.01 a b </s>\n\n\\end\\";

enum { A = ID_FIRST_WORD, B, SPELT_START, WORDS };

static const FrameFormat format = {.name = "test", .version = 1, .noun = "a test", .for_text = ""};

/* Flushes the file and names it for a reader. Valid until the next call. */
static const char *path_of(FILE *file)
{
	static char path[32];

	fflush(file);
	snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
	return path;
}

static Backoff *read_arpa(Span text)
{
	FILE *file = tmpfile();
	Vocab vocab = {0};

	fwrite(text.data, 1, text.size, file);
	Reader *in = reader_open_file(path_of(file));
	Backoff *model = arpa_read(in, &vocab);

	reader_close(in);
	vocab_free(&vocab);
	fclose(file);
	return model;
}

/* Stores the model, or nothing if it is NULL, and loads it again. */
static Backoff *through_frame(const Backoff *model)
{
	FrameWriter *w = frame_begin(&format);
	FILE *file = tmpfile();

	if (model)
		backoff_store(model, w);
	frame_end(w, file, "test");
	Source *source = source_open(path_of(file));
	Frame *frame = frame_read(source, &format);
	Backoff *loaded = backoff_load(frame, WORDS);

	frame_free(frame);
	source_close(source);
	fclose(file);
	return loaded;
}

static void load_frame(const void *model)
{
	backoff_free(through_frame(model));
}

/* Reads the text, then asks the model about every history of two words. */
static void use_arpa(const void *text)
{
	Backoff *model = read_arpa(*(const Span *)text);
	const size_t words = model->level[1].count;
	float *p = NEW(float, words);

	for (Id i = 0; i < words * words; i++)
		backoff_distribution(model, (Id[]){ID_BOS, i / words, i % words}, 3, p);
	backoff_free(model);
	free(p);
}

/* Runs `act` in a child. Returns the one line with which it failed, or "" if it ended well. */
static const char *complaint_of(void (*act)(const void *), const void *argument)
{
	static char message[512];
	FILE *errors = tmpfile();
	int status;

	fflush(NULL);
	if (fork() == 0) {
		dup2(fileno(errors), STDERR_FILENO);
		close(STDOUT_FILENO); /* a failure would leave a NUL in the pipe */
		act(argument);
		_exit(0);
	}
	wait(&status);
	rewind(errors);
	const size_t size = fread(message, 1, sizeof message - 1, errors);

	message[size] = '\0';
	fclose(errors);
	assert_true(WIFEXITED(status));
	assert_int_equal(WEXITSTATUS(status), size > 0);
	assert_true(!size || strchr(message, '\n') == message + size - 1);
	return message;
}

static void assert_log(const Backoff *model, size_t length, Id word, float expected)
{
	const Id history[] = {ID_BOS, A, B, B};

	assert_float_equal(log10f(backoff_probability(model, history, length, word)), expected, 1e-5);
}

static void assert_is_the_sample(const Backoff *model)
{
	assert_int_equal(backoff_order(model), 3);
	assert_log(model, 1, A, -0.3f);
	assert_log(model, 1, SPELT_START, -0.5f - 2);
	assert_log(model, 3, ID_EOS, -0.01f);
	assert_log(model, 3, A, -0.1f + 0.125f - 0.5f);
	assert_log(model, 4, ID_EOS, 0.125f - 1);
	assert_log(model, 4, ID_UNK, 0.125f - 30);
	assert_int_equal(backoff_matched(model, (Id[]){ID_BOS, A}, 2), 1);
	assert_int_equal(backoff_matched(model, (Id[]){ID_BOS, A, B}, 3), 2);
	assert_int_equal(backoff_matched(model, (Id[]){ID_BOS, B, B}, 3), 0);
}

TEST(a_pruned_model_backs_off_by_the_book_and_survives_a_frame)
{
	Backoff *model = read_arpa(span_of(sample)), *loaded = through_frame(model);

	assert_is_the_sample(model);
	assert_is_the_sample(loaded);
	assert_null(through_frame(NULL));
	backoff_free(model);
	backoff_free(loaded);
}

TEST(each_kind_of_damage_to_arpa_is_named)
{
	static const char *const cases[][3] = {
		{"\\data\\", "data", "not an ARPA file"},
		{"ngram 3=1", "ngram 4=1", ":5: expected ngram 3=COUNT"},
		{"ngram 3=1", "ngram 3=4000000000", "gives 4000000000 3-grams, but there are 1"},
		{"\\2-grams:", "\\3-grams:", ":14: expected \\2-grams:"},
		{"-1 </s>", "-1 c", "lack </s>"},
		{"-0.5 a", "-0.5 b", ":11: the 1-gram 'b' is listed twice"},
		{"-0.5 a", "0.5 a", ":10: '0.5' is not the log10 of a probability"},
		{"-0.25", "nan", "'nan' is not the log10 of a back-off weight"},
		{"-0.25", "-0,25", "'-0,25' is not"},
		{"-0.25", "-0.25 1", "too long for a 1-gram"},
		{"<s> b", "<s>", ":16: the line is too short"},
		{"<s> b", "<s> c", "'c' is not among the 1-grams"},
		{"<s> b", "<s> a", "a 2-gram is listed twice"},
		{"a b </s>", "a a </s>", "begins with 'a a', which is not among the 2-grams"},
		{"a b </s>", "b a </s>", "begins with 'b a'"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *at = strstr(sample, cases[i][0]);
		char *text =
			string_printf("%.*s%s%s", (int)(at - sample), sample, cases[i][1], at + strlen(cases[i][0]));
		const char *message = complaint_of(use_arpa, &(Span){text, strlen(text)});

		if (!strstr(message, cases[i][2]))
			assert_string_equal(message, cases[i][2]);
		free(text);
	}
}

TEST(arpa_cut_anywhere_is_refused)
{
	for (size_t size = 0; size < strlen(sample); size++)
		assert_string_not_equal(complaint_of(use_arpa, &(Span){sample, size}), "");
}

TEST(arpa_with_random_changes_is_refused_or_usable)
{
	for (uint64_t seed = 0; seed < 300; seed++) {
		Random random = random_keyed(seed, 0);
		char text[sizeof sample];

		memcpy(text, sample, sizeof sample);
		for (uint64_t i = 0; i <= seed % 3; i++)
			text[random_below(&random, strlen(sample))] = sample[random_below(&random, strlen(sample))];
		complaint_of(use_arpa, &(Span){text, strlen(sample)});
	}
}

TEST(a_frame_with_an_item_out_of_range_is_refused)
{
	Backoff *model = read_arpa(span_of(sample));
	Level *pairs = &model->level[2];
	void *const items[] = {pairs->word,  pairs->probability, pairs->weight,
	                       pairs->first, pairs->first + 1,   pairs->first + pairs->count};

	for (size_t i = 0; i < COUNT_OF(items); i++) {
		uint32_t saved;

		memcpy(&saved, items[i], sizeof saved);
		memset(items[i], 0xff, sizeof saved);
		assert_non_null(strstr(complaint_of(load_frame, model), "ngram."));
		memcpy(items[i], &saved, sizeof saved);
	}
	backoff_free(model);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pruned_model_backs_off_by_the_book_and_survives_a_frame),
		cmocka_unit_test(each_kind_of_damage_to_arpa_is_named),
		cmocka_unit_test(arpa_cut_anywhere_is_refused),
		cmocka_unit_test(arpa_with_random_changes_is_refused_or_usable),
		cmocka_unit_test(a_frame_with_an_item_out_of_range_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
