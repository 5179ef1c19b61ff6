/* A network that runs ahead on guesses, against the same network a token at a time. It reads tests/stored. */
#include "unit.h"

#include "infer/draft_predictor.h"
#include "infer/network_predictor.h"

enum { LENGTH = 45 /* more than the models' context */, PROMPT = 3, SOURCE = 20 };

static void (*network_step)(Predictor *p, const Sequence *sequences, int count, Receiver receiver);
static int passes;

static void counted_step(Predictor *p, const Sequence *sequences, int count, Receiver receiver)
{
	passes += count > 0;
	network_step(p, sequences, count, receiver);
}

static void keep(void *rows, const Distribution *d)
{
	memcpy(mat_row(*(Mat *)rows, d->position.index), d->p, sizeof *d->p * (size_t)d->outcomes);
	memset(d->p, 0, sizeof *d->p * (size_t)d->outcomes); /* as a receiver may */
}

/* The text repeats itself and its source, with breaks. Each step is also taken by a fork that has another token. */
static Mat distributions(Predictor *p, int length)
{
	const int outcomes = (int)p->processor->target_tokenizer->size;
	Mat rows = mat_of(NEW(float, 2 * LENGTH * outcomes), 2 * LENGTH, outcomes),
	    strays = mat_rows(rows, LENGTH, LENGTH);
	Id ids[LENGTH], source[SOURCE];
	Sequence s = {.ids = ids, .to = PROMPT, .asked = PROMPT - 1, .cache = predictor_start(p)};

	for (int i = 0; i < LENGTH; i++)
		ids[i] = source[i % SOURCE] = (Id)(i % 13 == 12 ? 90 + i : 40 + i % 5);
	if (p->processor->task == TASK_SEQ2SEQ) {
		s.source = source;
		s.source_length = SOURCE;
	}
	for (; s.to <= length; s.asked = s.from = s.to++) {
		Sequence stray = s;
		const int before = passes;

		stray.cache = predictor_fork(p, s.cache);
		ids[s.to - 1] += 7;
		p->step(p, &stray, 1, (Receiver){.receive = keep, .context = &strays});
		ids[s.to - 1] -= 7;
		predictor_end(p, stray.cache);
		passes = before;
		p->step(p, &s, 1, (Receiver){.receive = keep, .context = &rows});
	}
	predictor_end(p, s.cache);
	return rows;
}

static void check(const char *name, Precision precision)
{
	char *path = string_printf("tests/stored/%s.safetensors", name);
	Predictor *network = predictor_open(path, (LoadOptions){.precision = precision});
	const int length = strcmp(name, "bart") == 0 ? network->processor->positions : LENGTH;
	const Mat expected = distributions(network, length);
	Predictor *p = draft_predictor_new(network, NULL);
	const bool can_run_ahead = network_predictor_can_run_ahead(network);

	network_step = network->step;
	network->step = counted_step;
	passes = 0;
	const Mat found = distributions(p, length);

	assert_memory_equal(found.data, expected.data, mat_size(found) * sizeof(float));
	assert_true(can_run_ahead ? passes < length - PROMPT - 5 : p == network);
	p->free(p);
	free(expected.data);
	free(found.data);
	free(path);
}

TEST(drafts_save_passes_and_change_no_bit)
{
	static const char *const names[] = {"gpt2", "llama", "bart", "t5"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		for (Precision precision = PRECISION_32; precision <= PRECISION_8; precision++)
			check(names[i], precision);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(drafts_save_passes_and_change_no_bit)};

	kernel_start(2);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
