/* What data-parallel training rests on: even shares, the marks of a sparse gradient, and the defaults for many cores.
 */
#include <unistd.h>

#include "infer/embedding.h"
#include "io/spool.h"
#include "kernel/cpu_load.h"
#include "model/registry.h"
#include "train/prepare.h"
#include "train/scaling.h"
#include "train/step.h"
#include "unit.h"

static FILE *file_of(Span text, char **path)
{
	FILE *file = spool_open();

	spool_write(file, text.data, text.size);
	*path = spool_path(file);
	return file;
}

/* Records of 1 to 30 random words, from 500. */
static Corpus *corpus_of(int records, int fields)
{
	Random random = random_keyed(1, 1);
	Buffer text = {0};
	char *path;

	for (int field = 1; field <= records * fields; field++)
		for (size_t left = 1 + random_below(&random, 30); left--;)
			buffer_printf(&text, "w%zu%c", random_below(&random, 500),
			              left             ? ' '
			              : field % fields ? '\t'
			                               : '\n');
	FILE *lines = file_of(buffer_span(&text), &path), *tensors = spool_open();
	Reader *in = reader_open_file(path);

	embed_text(in, NULL, NULL, tensors);
	reader_close(in);
	free(path);
	path = spool_path(tensors);
	Corpus *c = corpus_read((char *const[]){path, NULL}, NULL);

	fclose(lines);
	fclose(tensors);
	free(path);
	free(text.at);
	return c;
}

static Model *model_of(const char *architecture, Corpus *c)
{
	return prepare_model(&(ModelRequest){.architecture = architecture_named(architecture)}, c);
}

TEST(test_each_segment_goes_to_one_worker_and_the_shares_are_even)
{
	enum { RECORDS = 64, WORKERS = 8 };
	Corpus *c = corpus_of(200, 1);
	Model *m = model_of("lstm", c);
	Batcher b = batcher_new(c, &m->network, RECORDS, 1);
	int dealt[RECORDS] = {0};
	double tokens = 0, whole = 0;

	batcher_shuffle(&b, 0);
	for (int worker = 0; worker < WORKERS; worker++) {
		double own = 0;

		whole = batcher_deal(&b, 5, worker, WORKERS).tokens;
		for (int i = 0, count = batcher_fill(&b, 0); i < count; i++) {
			own += b.sequences[0][i].to - b.sequences[0][i].asked;
			dealt[b.cards.at[i].place]++;
		}
		assert_true(own < 1.05 * whole / WORKERS);
		tokens += own;
	}
	assert_true(tokens == whole);
	for (int i = 0; i < RECORDS; i++)
		assert_int_equal(dealt[i], 1);
	batcher_free(&b);
	model_free(m);
	corpus_free(c);
}

static size_t unused_segments;

static double check_marks(Team *t, SparseMat gradient)
{
	(void)t;
	for (size_t i = 0; i < mat_size(gradient.values); i++)
		if (!gradient.used[i / SEGMENT_FLOATS])
			assert_true(gradient.values.data[i] == 0);
	for (size_t i = 0; i < sparse_segments(gradient.values); i++)
		unused_segments += !gradient.used[i];
	return 0;
}

static void gather_own(Team *t, const void *own, void *all, size_t size)
{
	(void)t;
	memcpy(all, own, size);
}

TEST(test_no_architecture_has_a_gradient_outside_its_marks)
{
	static const char *const names[] = {"canblwo", "lstm", "bilstm-attention", "bilm", "seq2seq"};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		Corpus *c = corpus_of(200, 1 + task_takes_pairs(architecture_named(names[i])->task));
		Model *m = model_of(names[i], c);
		TrainState run = {0};

		m->training.sample = 8;
		m->training.batch = 4;
		Stepper s = stepper_new(m, c, 2);

		s.team = &(Team){.size = 2, .gather = gather_own, .sum = check_marks};
		unused_segments = 0;
		for (int step = 0; step < 3; step++)
			assert_true(stepper_step(&s, &run, 0));
		assert_true(unused_segments > 100);
		stepper_free(&s);
		model_free(m);
		corpus_free(c);
	}
}

TEST(test_default_workers_fill_the_cores_and_keep_the_batch_of_a_short_run)
{
	Corpus *c = corpus_of(8000, 1);
	Model *m = model_of("lstm", c);

	m->training.batch = 32;
	m->training.epochs = 8;
	assert_int_equal(scaling_usual_workers(m, c, 1), 1);
	assert_int_equal(scaling_usual_workers(m, c, 2), 2);
	assert_int_equal(scaling_usual_workers(m, c, 6), 3); /* with two threads each */
	assert_int_equal(scaling_usual_workers(m, c, 64), 4);
	assert_int_equal(scaling_batch(m, c, 4), 32);
	assert_int_equal(scaling_batch(m, c, 8), 64);
	assert_int_equal(scaling_batch(m, c, 64), c->train.count * 8 / 500);
	c->tokens *= 30; /* records so long that a batch has about 6 */
	assert_int_equal(scaling_usual_workers(m, c, 64), 2);
	c->tokens /= 30;
	m->training.epochs = 1000;
	assert_int_equal(scaling_usual_workers(m, c, 64), 64);
	m->network.weights.learning.rows = 1 << 16; /* 256 MiB */
	assert_int_equal(scaling_usual_workers(m, c, 64), 4);
	model_free(m);
	corpus_free(c);
}

TEST(test_the_load_is_that_of_our_own_cores)
{
	char *path;
	FILE *file = file_of(span_of("cpu  900 90 9 5 5\ncpu0 100 10 1 5 5\ncpu1 200 20 2 5 5\ncpu12 600 60 6 5 5\n"
	                             "cpu99999 1 1 1\nintr 7 7 7\n"),
	                     &path);
	const double tick = 1 / (double)sysconf(_SC_CLK_TCK);
	cpu_set_t cores;

	CPU_ZERO(&cores);
	CPU_SET(0, &cores);
	CPU_SET(12, &cores);
	assert_float_equal(cpu_busy_seconds(path, &cores, false), 707 * tick, 1e-4);
	assert_float_equal(cpu_busy_seconds(path, &cores, true), 777 * tick, 1e-4);
	assert_true(cpu_busy_seconds("", &cores, true) == 0);
	fclose(file);
	free(path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_each_segment_goes_to_one_worker_and_the_shares_are_even),
		cmocka_unit_test(test_no_architecture_has_a_gradient_outside_its_marks),
		cmocka_unit_test(test_default_workers_fill_the_cores_and_keep_the_batch_of_a_short_run),
		cmocka_unit_test(test_the_load_is_that_of_our_own_cores),
	};

	kernel_start(1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
