/* What every architecture must do, in each of its forms, with random weights. */
#include "gradient.h"

#include "arch/presets.h"
#include "infer/predictor.h"
#include "ngram/kneser_ney.h"

enum { WORDS = 12, OUTCOMES = WORDS + 2, ITEMS = 3, LONGEST = 10 };

static const char *const small =
	"embedding=6 hidden=8 dropout=0.2 input-dropout=0.1 weight-dropout=0.2 word-dropout=0.2";

typedef struct {
	const char *name;
	bool paper;
	const char *settings;
} Form;

static const Form forms[] = {
	{"canblwo", false, "filters=5 backward=3 heads=2 window=3 span=4 activation=gelu"},
	{"canblwo", false, "filters=5 backward=3 heads=3 layers=2 pool=2 activation=tanh tie=off pointer=off"},
	{"canblwo", false, "filters=0 backward=0 heads=0"},
	{"canblwo", true, "filters=4 backward=3"},
	{"canblwo", true, "filters=4 backward=3 heads=2 span=3 window=2 pool=3 activation=tanh"},
	{"rnn", false, "layers=2"},
	{"rnn", true, ""},
	{"lstm", false, "layers=2 pointer=on mix=3"},
	{"lstm", true, ""},
	{"bilstm", false, "backward=3"},
	{"bilstm", true, "backward=3 layers=3"},
	{"bilstm-attention", false, "backward=3 window=3"},
	{"bilstm-attention", true, "backward=3"},
	{"bilm", false, "hidden=6 layers=2 spelling=3"},
	{"bilm", true, "hidden=6 spelling=3"},
	{"seq2seq", false, ""},
	{"seq2seq", false, "filters=3 heads=2 span=3 pool=2 layers=2 spelling=3 features=5 activation=tanh"},
	{"seq2seq", true, ""},
	{"tagger", false, "filters=3 heads=1 spelling=3 activation=gelu"},
	{"tagger", true, "filters=3"},
	{"extract", false, ""},
	{"extract", true, ""},
};

static const Id texts[ITEMS][LONGEST + 1] = {
	{ID_BOS, 3, 4, 5, 3, 4, ID_UNK, 7, 5, 11, ID_EOS}, {ID_BOS, ID_EOS}, {ID_BOS, 9, 9, 10, 3, ID_EOS}};
static const int lengths[ITEMS] = {LONGEST, 1, 5};
/* For pairs: ids past the vocabulary, which the last target copies. */
static const Id sources[ITEMS][5] = {{4, 5, WORDS, 4, ID_EOS}, {6, ID_EOS}, {WORDS, 9, WORDS + 1, ID_EOS}};
static const int source_lengths[ITEMS] = {5, 2, 4};
static const Span spellings[] = {{"b\x1fname\x1f"
                                  "1",
                                  8},
                                 {"c", 1},
                                 {"unseen\x1fname", 11},
                                 {"b", 1}};
/* For labels: two sources of several sentences, and labels for the words or sentences of any source. */
static const Id documents[2][7] = {{4, ID_EOS, 5, 4, ID_EOS, 7, ID_EOS}, {8, 9, ID_EOS, 9, ID_EOS}};
static const Id labels[LONGEST + 1] = {ID_BOS, LABEL_CHOSEN, LABEL_LEFT, LABEL_CHOSEN, LABEL_LEFT};
static const Id copying[LONGEST + 1] = {ID_BOS, 9, WORDS + 1, 10, WORDS, ID_EOS};

static Model *model_of(Form form)
{
	const Architecture *a = architecture_named(form.name);
	Settings s = form.paper ? recipe_paper(a) : recipe_default(a, 1000);
	Vocab vocab = {0};

	settings_apply(&s, small);
	settings_apply(&s, form.settings);
	for (char word = 'a'; vocab_size(&vocab) < WORDS; word++)
		vocab_add(&vocab, (Span){&word, 1});
	Model outline = {.architecture = a, .settings = s, .vocab = vocab};

	vocab_add(&outline.labels, span_of("0"));
	vocab_add(&outline.labels, span_of("1"));
	Model *m = model_new(outline);

	scramble(&m->weights, 0.4f);
	if (m->head.pointer.b)
		m->head.pointer.b->value.data[m->head.pointer.b->value.cols - 1] = -3; /* opens the pointer */
	return m;
}

static void add_ngrams(Model *m)
{
	KneserNey *k = kneser_ney_new(3, 0);

	kneser_ney_add(k, texts[0] + 1, LONGEST - 1);
	m->head.ngrams = kneser_ney_finish(k, WORDS, true);
	memcpy(m->head.shares, (float[]){0.2f, 0.3f, 0.5f}, sizeof(float[3]));
}

static void fill_items(const Model *m, Sequence items[static ITEMS])
{
	for (int i = 0; i < ITEMS; i++) {
		items[i] = (Sequence){.ids = texts[i], .to = lengths[i]};
		if (model_reads_source(m))
			items[i] = (Sequence){model_gives_labels(m) ? labels : texts[i],
			                      .to = model_gives_labels(m) ? source_lengths[i] - 1 : lengths[i],
			                      .source = sources[i],
			                      .source_length = source_lengths[i],
			                      .words = spellings,
			                      .word_count = source_lengths[i] - 1};
	}
	if (model_task(m) == TASK_PAIR && m->settings.pointer)
		items[2].ids = copying;
	if (model_task(m) == TASK_SENTENCES) {
		items[0] = (Sequence){labels, .to = 3, .source = documents[0], .source_length = 7};
		items[2] = (Sequence){labels, .to = 2, .source = documents[1], .source_length = 5};
	}
}

typedef struct {
	float p[ITEMS][LONGEST][OUTCOMES];
} Answers;

/* As in training: one pass, with no state. */
static Answers whole(const Model *m, const Sequence *items, int count)
{
	Tape t = {0};
	Answers a = {0};
	Batch pass = batch_begin(&t, items, count);
	const Position *questions;
	const int asked = head_questions(&pass, &questions);
	const Mat p = head_distributions(m, &t, model_run(m, &pass), questions, asked);

	for (int i = 0; i < asked; i++)
		memcpy(a.p[questions[i].item - items][questions[i].position], mat_row(p, i),
		       sizeof(float) * (size_t)p.cols);
	tape_free(&t);
	return a;
}

static void keep(void *context, const Distribution *prediction)
{
	memcpy(((Answers *)context)->p[prediction->item][prediction->question.position], prediction->p,
	       sizeof(float) * (size_t)prediction->outcomes);
}

/* As in decoding: `stride` positions at a time, each time from a copy of the state. */
static Answers stepwise(const Model *m, Sequence item, int stride)
{
	const int end = item.to;
	Cache states[2] = {0};
	Tape t = {0};
	Answers a = {0};

	for (int step = 0; item.from < end; step++, item.from = item.to) {
		item.to = MIN(end, item.from + stride);
		item.state = &states[step % 2];
		state_copy(item.state, &states[!(step % 2)]);
		predict(m, &t, &item, 1, keep, &a, true);
	}
	state_free(&states[0]);
	state_free(&states[1]);
	tape_free(&t);
	return a;
}

static float distance(const float *p, const float *q, int positions)
{
	float largest = 0;

	for (int i = 0; i < positions * OUTCOMES; i++)
		largest = isnan(p[i] - q[i]) ? INFINITY : MAX(largest, fabsf(p[i] - q[i]));
	return largest;
}

static void for_each_form(void (*check)(Model *m, Sequence *items))
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		Model *m = model_of(forms[i]);
		Sequence items[ITEMS];

		fill_items(m, items);
		if (m->settings.mix)
			add_ngrams(m);
		check(m, items);
		model_free(m);
	}
}

static void check_steps(Model *m, Sequence *items)
{
	const Answers batch = whole(m, items, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int stride = 1; stride <= 4; stride += 3) {
			const Answers alone = stepwise(m, items[i], stride);

			assert_true(distance((const float *)&batch.p[i], (const float *)&alone, items[i].to) < 1e-5f);
		}
}

static void check_leak(Model *m, Sequence *items)
{
	const Answers before = whole(m, items, ITEMS);

	const Id *const original = items[0].ids;
	bool noticed = false;

	for (int changed = 1; changed < items[0].to; changed++) {
		Id ids[LONGEST + 1];

		items[0].ids = memcpy(ids, original, sizeof ids);
		ids[changed] = model_gives_labels(m) ? ID_UNK : 8;
		const Answers after = whole(m, items, ITEMS);

		assert_true(distance((const float *)&before, (const float *)&after, changed) == 0);
		noticed |= distance(before.p[0][changed], after.p[0][changed], 1) > 1e-4f;
		assert_memory_equal(before.p[2], after.p[2], sizeof before.p[2]);
	}
	assert_true(noticed != (model_task(m) == TASK_SENTENCES)); /* which alone reads no earlier output */
	items[0].ids = original;
}

static void check_sums(Model *m, Sequence *items)
{
	const Answers a = whole(m, items, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int position = 0; position < items[i].to; position++) {
			double sum = 0;

			for (int id = 0; id < OUTCOMES; id++)
				sum += a.p[i][position][id];
			assert_true(fabs(sum - 1) < 1e-5);
		}
}

typedef struct {
	const Model *model;
	const Sequence *items;
	const Shortlist *shortlist;
} Pending;

static double mean_loss(Tape *t, const void *context)
{
	const Pending *b = context;
	Batch pass = batch_begin(t, b->items, ITEMS);
	const LossStats tally = head_loss(b->model, &pass, model_run(b->model, &pass), b->shortlist,
	                                  head_weight(b->model, b->items, ITEMS));

	return tally.loss / (b->model->settings.loss == LOSS_RECORD ? ITEMS : tally.count);
}

static void check_gradient(Model *m, Sequence *items)
{
	check_gradients(&m->weights, mean_loss, &(Pending){m, items, NULL}, 12);
}

/* With the first words of a text only read, as in a piece of a long line. */
static void check_sampled_gradient(Model *m, Sequence *items)
{
	static const int words[] = {0, 2, 3, 4, 5, 7, 8, 9, 10, 11},
			 place[WORDS] = {0, 0, 1, 2, 3, 4, 0, 5, 6, 7, 8, 9};
	float log_weights[COUNT_OF(words)] = {[6] = 1.5f};

	if (model_gives_labels(m))
		return;
	items[0].asked = 3;
	check_gradients(&m->weights, mean_loss,
	                &(Pending){m, items, &(Shortlist){COUNT_OF(words), words, log_weights, place}}, 4);
}

static void check_loss(Model *m, Sequence *items)
{
	Tape t = {0};
	double sum = 0, count = 0;

	settings_apply(&m->settings, "dropout=0 input-dropout=0 weight-dropout=0 word-dropout=0 loss=token");
	memset(m->head.shares, 0, sizeof m->head.shares);
	const Answers a = whole(m, items, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int position = 0; position < items[i].to; position++, count++)
			sum -= log((double)a.p[i][position][items[i].ids[position + 1]]);
	assert_true(fabs(loss_with(&m->weights, &t, mean_loss, &(Pending){m, items, NULL}) - sum / count) < 1e-5);
	tape_free(&t);
}

TEST(steps_agree_with_whole_sentences_in_any_batch)
{
	for_each_form(check_steps);
}

TEST(a_later_word_never_changes_an_earlier_prediction)
{
	for_each_form(check_leak);
}

TEST(probabilities_sum_to_one)
{
	for_each_form(check_sums);
}

TEST(gradients_match_finite_differences)
{
	for_each_form(check_gradient);
	for_each_form(check_sampled_gradient);
}

TEST(the_training_loss_is_that_of_the_distributions)
{
	for_each_form(check_loss);
}

TEST(every_architecture_is_tested_in_both_forms)
{
	for (const char *const *name = architecture_names(); *name; name++) {
		bool seen[2] = {false, false};

		for (size_t i = 0; i < COUNT_OF(forms); i++)
			seen[forms[i].paper] |= strcmp(forms[i].name, *name) == 0;
		assert_true(seen[0] && seen[1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steps_agree_with_whole_sentences_in_any_batch),
		cmocka_unit_test(a_later_word_never_changes_an_earlier_prediction),
		cmocka_unit_test(probabilities_sum_to_one),
		cmocka_unit_test(gradients_match_finite_differences),
		cmocka_unit_test(the_training_loss_is_that_of_the_distributions),
		cmocka_unit_test(every_architecture_is_tested_in_both_forms),
	};

	kernel_start(1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
