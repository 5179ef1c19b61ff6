/* What every architecture must do, in each of its forms, with random weights. */
#include "gradient.h"

#include "arch/presets.h"
#include "example_architecture.h"
#include "infer/network_predictor.h"
#include "infer/ngram_predictor.h"
#include "layer/sigmoid_head.h"
#include "model/registry.h"
#include "ngram/kneser_ney.h"

enum { WORDS = 12, OUTCOMES = WORDS + 2, ITEMS = 3, LONGEST = 10 };

static const Setting *const small = SETTINGS(SHAPE(embedding, 6), SHAPE(hidden, 8), DROPOUT(0.2, 0.1, 0.2, 0.2));

typedef struct {
	const Architecture *architecture;
	bool paper;
	const Setting *settings; /* or NULL */
} Form;

static const Form forms[] = {
	{&canblwo_architecture, false,
         SETTINGS(SHAPE(filters, 5), SHAPE(backward, 3), SHAPE(heads, 2), SHAPE(window, 3), SHAPE(span, 4),
                  SHAPE(activation, GELU))},
	{&canblwo_architecture, false,
         SETTINGS(SHAPE(filters, 5), SHAPE(backward, 3), SHAPE(heads, 3), SHAPE(layers, 2), SHAPE(pool, 2),
                  SHAPE(activation, TANH), SHAPE(tie, OFF), SHAPE(pointer, OFF))},
	{&canblwo_architecture, false, SETTINGS(SHAPE(filters, 0), SHAPE(backward, 0), SHAPE(heads, 0))},
	{&canblwo_architecture, true, SETTINGS(SHAPE(filters, 4), SHAPE(backward, 3))},
	{&canblwo_architecture, true,
         SETTINGS(SHAPE(filters, 4), SHAPE(backward, 3), SHAPE(heads, 2), SHAPE(span, 3), SHAPE(window, 2),
                  SHAPE(pool, 3), SHAPE(activation, TANH))},
	{&rnn_architecture, false, SETTINGS(SHAPE(layers, 2))},
	{&rnn_architecture, true, NULL},
	{&lstm_architecture, false, SETTINGS(SHAPE(layers, 2), SHAPE(pointer, ON), TRAIN(mix, 3))},
	{&lstm_architecture, true, NULL},
	{&bilstm_architecture, false, SETTINGS(SHAPE(backward, 3))},
	{&bilstm_architecture, true, SETTINGS(SHAPE(backward, 3), SHAPE(layers, 3))},
	{&bilstm_attention_architecture, false, SETTINGS(SHAPE(backward, 3), SHAPE(window, 3))},
	{&bilstm_attention_architecture, true, SETTINGS(SHAPE(backward, 3))},
	{&bilm_architecture, false, SETTINGS(SHAPE(hidden, 6), SHAPE(layers, 2), SHAPE(spelling, 3))},
	{&bilm_architecture, true, SETTINGS(SHAPE(hidden, 6), SHAPE(spelling, 3))},
	{&seq2seq_architecture, false, NULL},
	{&seq2seq_architecture, false,
         SETTINGS(SHAPE(filters, 3), SHAPE(heads, 2), SHAPE(span, 3), SHAPE(pool, 2), SHAPE(layers, 2),
                  SHAPE(spelling, 3), SHAPE(features, 5), SHAPE(activation, TANH))},
	{&seq2seq_architecture, true, NULL},
	{&tagger_architecture, false,
         SETTINGS(SHAPE(filters, 3), SHAPE(heads, 1), SHAPE(spelling, 3), SHAPE(activation, GELU))},
	{&tagger_architecture, true, SETTINGS(SHAPE(filters, 3))},
	{&extract_architecture, false, NULL},
	{&extract_architecture, true, NULL},
	{&conv_architecture, false, SETTINGS(SHAPE(filters, 5), SHAPE(activation, TANH))},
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

static Tokenizer *tokenizer_of(const char *letters)
{
	Vocab words = {0};

	for (; *letters; letters++)
		vocab_add(&words, (Span){letters, 1});
	return word_tokenizer_new(words, (Truecaser){0});
}

static Model *model_of(Form form)
{
	const Architecture *a = form.architecture;
	ModelSpec spec = {.architecture = a,
	                  .recipe = form.paper ? architecture_paper(a) : architecture_defaults(a, 1000),
	                  .tokenizer = tokenizer_of("abcdefghi"),
	                  .labels = task_gives_labels(a->task) ? tokenizer_of("01") : NULL};

	settings_apply(small, &spec.recipe);
	if (form.settings)
		settings_apply(form.settings, &spec.recipe);
	Model *m = model_new(spec);
	const Weight *pointer = weights_find(&m->network.weights, "pointer.bias");

	weights_allocate(&m->network.weights);
	scramble(&m->network.weights, 0.4f);
	if (pointer)
		pointer->tensor.value.data[pointer->tensor.value.cols - 1] = -3; /* opens the pointer */
	return m;
}

static void add_ngrams(Model *m)
{
	KneserNey *k = kneser_ney_new(3, 0);

	kneser_ney_add(k, texts[0] + 1, LONGEST - 1);
	m->mix.ngrams = kneser_ney_finish(k, WORDS, true);
	memcpy(m->mix.shares, (float[]){0.2f, 0.3f, 0.5f}, sizeof(float[3]));
}

static void fill_sequences(const Model *m, Sequence sequences[static ITEMS])
{
	for (int i = 0; i < ITEMS; i++) {
		sequences[i] = (Sequence){.ids = texts[i], .to = lengths[i]};
		if (m->architecture->encode)
			sequences[i] = (Sequence){task_gives_labels(m->architecture->task) ? labels : texts[i],
			                          .to = task_gives_labels(m->architecture->task) ? source_lengths[i] - 1
			                                                                         : lengths[i],
			                          .source = sources[i],
			                          .source_length = source_lengths[i],
			                          .words = spellings,
			                          .word_count = source_lengths[i] - 1};
	}
	if (m->architecture->task == TASK_SEQ2SEQ && m->network.hparams.pointer)
		sequences[2].ids = copying;
	if (m->architecture->task == TASK_EXTRACT) {
		sequences[0] = (Sequence){labels, .to = 3, .source = documents[0], .source_length = 7};
		sequences[2] = (Sequence){labels, .to = 2, .source = documents[1], .source_length = 5};
	}
}

typedef struct {
	float p[ITEMS][LONGEST][OUTCOMES];
} Answers;

/* As in training: one pass, with no cache. The mix follows its formula. */
static Answers whole(const Model *m, const Sequence *sequences, int count)
{
	Tape t = {0};
	Answers a = {0};
	Batch *b = batch_new(&t, sequences, count, (DropoutRates){0});
	const Positions asked = positions_asked(b);
	const Mat p = m->network.head->probabilities(m->network.head, &t, model_forward(m, b), asked);

	for (int i = 0; i < asked.count; i++) {
		const Position at = asked.at[i];
		const size_t length = (size_t)at.index + 1;
		float *row =
			memcpy(a.p[at.sequence - sequences][at.index], mat_row(p, i), sizeof(float) * (size_t)p.cols);

		for (Id id = 0; m->mix.ngrams && id < WORDS; id++)
			row[id] += m->mix.shares[backoff_matched(m->mix.ngrams, at.sequence->ids, length)] *
			           (backoff_probability(m->mix.ngrams, at.sequence->ids, length, id) - row[id]);
	}
	tape_free(&t);
	return a;
}

static void keep(void *context, const Distribution *d)
{
	memcpy(((Answers *)context)->p[d->sequence][d->position.index], d->p, sizeof(float) * (size_t)d->outcomes);
}

/* As in decoding: `stride` positions at a time, each time on a fork whose sibling has gone another way first. */
static Answers stepwise(const Model *m, Sequence s, int stride)
{
	static const Id astray[LONGEST + 1] = {ID_BOS, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4};
	const int end = s.to;
	Predictor *p = mix_predictor_new(network_predictor_new(m), &m->mix);
	Answers a = {0}, ignored;

	for (s.cache = predictor_start(p); s.from < end; s.from = s.to) {
		s.to = MIN(end, s.from + stride);
		Sequence sibling = s;

		sibling.ids = astray;
		s.cache = predictor_fork(p, sibling.cache);
		p->step(p, &sibling, 1, (Receiver){.receive = keep, .context = &ignored});
		p->step(p, &s, 1, (Receiver){.receive = keep, .context = &a});
		predictor_end(p, sibling.cache);
	}
	predictor_end(p, s.cache);
	p->free(p);
	return a;
}

static float distance(const float *p, const float *q, int positions)
{
	float largest = 0;

	for (int i = 0; i < positions * OUTCOMES; i++)
		largest = isnan(p[i] - q[i]) ? INFINITY : MAX(largest, fabsf(p[i] - q[i]));
	return largest;
}

static void for_each_form(void (*check)(Model *m, Sequence *sequences))
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		Model *m = model_of(forms[i]);
		Sequence sequences[ITEMS];

		fill_sequences(m, sequences);
		if (m->training.mix)
			add_ngrams(m);
		check(m, sequences);
		model_free(m);
	}
}

static void check_steps(Model *m, Sequence *sequences)
{
	const Answers batch = whole(m, sequences, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int stride = 1; stride <= 4; stride += 3) {
			const Answers alone = stepwise(m, sequences[i], stride);

			assert_true(distance((const float *)&batch.p[i], (const float *)&alone, sequences[i].to) <
			            1e-5f);
		}
}

static void check_leak(Model *m, Sequence *sequences)
{
	const Answers before = whole(m, sequences, ITEMS);

	const Id *const original = sequences[0].ids;
	bool noticed = false;

	for (int changed = 1; changed < sequences[0].to; changed++) {
		Id ids[LONGEST + 1];

		sequences[0].ids = memcpy(ids, original, sizeof ids);
		ids[changed] = task_gives_labels(m->architecture->task) ? ID_UNK : 8;
		const Answers after = whole(m, sequences, ITEMS);

		assert_true(distance((const float *)&before, (const float *)&after, changed) == 0);
		noticed |= distance(before.p[0][changed], after.p[0][changed], 1) > 1e-4f;
		assert_memory_equal(before.p[2], after.p[2], sizeof before.p[2]);
	}
	assert_true(noticed != (m->architecture->task == TASK_EXTRACT)); /* which alone reads no earlier output */
	sequences[0].ids = original;
}

static void check_sums(Model *m, Sequence *sequences)
{
	const Answers a = whole(m, sequences, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int position = 0; position < sequences[i].to; position++) {
			double sum = 0;

			for (int id = 0; id < OUTCOMES; id++)
				sum += a.p[i][position][id];
			assert_true(fabs(sum - 1) < 1e-5);
		}
}

typedef struct {
	const Model *model;
	const Sequence *sequences;
	const Shortlist *shortlist;
} LossInput;

static double mean_loss(Tape *t, const void *context)
{
	const LossInput *b = context;
	const Head *head = b->model->network.head;
	DropoutRates rates = b->model->training.dropout;

	rates.label = 0; /* smoothing is in the gradient, but not in the loss that is reported */
	Batch *batch = batch_new(t, b->sequences, ITEMS, rates);
	const Positions asked = positions_asked(batch);

	return loss_stats_mean(
		head->loss(head, t, model_forward(b->model, batch), asked, b->shortlist, 1. / asked.count));
}

static void check_gradient(Model *m, Sequence *sequences)
{
	check_gradients(&m->network.weights, mean_loss, &(LossInput){m, sequences, NULL}, 12);
}

/* With the first words of a text only read, as in a piece of a long line. */
static void check_sampled_gradient(Model *m, Sequence *sequences)
{
	static const int words[] = {0, 2, 3, 4, 5, 7, 8, 9, 10, 11},
			 place[WORDS] = {0, 0, 1, 2, 3, 4, 0, 5, 6, 7, 8, 9};
	float log_weights[COUNT_OF(words)] = {[6] = 1.5f};

	if (task_gives_labels(m->architecture->task))
		return;
	sequences[0].asked = 3;
	check_gradients(&m->network.weights, mean_loss,
	                &(LossInput){m, sequences, &(Shortlist){COUNT_OF(words), words, log_weights, place}}, 4);
}

static void check_loss(Model *m, Sequence *sequences)
{
	Tape t = {0};
	double sum = 0, count = 0;

	m->training.dropout = (DropoutRates){0};
	memset(m->mix.shares, 0, sizeof m->mix.shares);
	const Answers a = whole(m, sequences, ITEMS);

	for (int i = 0; i < ITEMS; i++)
		for (int position = 0; position < sequences[i].to; position++, count++)
			sum -= log((double)a.p[i][position][sequences[i].ids[position + 1]]);
	assert_true(fabs(loss_with(&m->network.weights, &t, mean_loss, &(LossInput){m, sequences, NULL}) -
	                 sum / count) < 1e-5);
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
	for (const char *const *name = architecture_names(false); *name; name++) {
		bool seen[2] = {false, false};

		for (size_t i = 0; i < COUNT_OF(forms); i++)
			seen[forms[i].paper] |= strcmp(forms[i].architecture->name, *name) == 0;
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
