#include "train/prepare.h"

#include "arch/presets.h"
#include "cmd/cli.h"
#include "data/case_stats.h"
#include "data/corpus_stats.h"
#include "data/oracle.h"
#include "data/split.h"
#include "layer/transformer.h"
#include "model/model_file.h"

enum { FEATURE_VECTORS = 4096 };

Settings usual_settings(void)
{
	return recipe_default(&canblwo_architecture, 100000);
}

static const Architecture *choose_architecture(const Request *r, const Corpus *c, const Model *init)
{
	const Architecture *a = init             ? init->architecture
	                        : c->fields == 2 ? &seq2seq_architecture
	                                         : &canblwo_architecture;

	if (r->architecture >= 0)
		a = architecture_named(architecture_names()[r->architecture]);
	if (init && a != init->architecture)
		fail_usage("%s is a %s model, not %s", r->init, init->architecture->name, a->name);
	if (c->fields != (task_has_source(a->task) ? 2 : 1) && a != &gpt2_family.architecture)
		fail("%s learns from %s, but the records have %d field%s", a->name,
		     task_has_source(a->task) ? "a source and its target" : "one text a line", c->fields,
		     c->fields == 1 ? "" : "s");
	return a;
}

static bool applies(const char *setting, const Model *init)
{
	static const char *const for_words =
		"vocab-size= min-count= mix= mix-budget= input-dropout= weight-dropout= word-dropout= sample=";

	return init && init->pretrained ? !settings_listed(for_words, setting) : strcmp(setting, "freeze") != 0;
}

static Settings choose_settings(const Request *r, const Architecture *a, Corpus *c, const Model *init)
{
	Settings s = r->preset >= 0              ? recipe_paper(a)
	             : init && !init->pretrained ? init->settings
	                                         : recipe_default(a, c->tokens);
	Option options[SETTING_COUNT];

	if (c->has_features && settings_listed(a->shape, "features"))
		s.features = FEATURE_VECTORS;
	settings_options(&s, options);
	for (int i = 0; i < SETTING_COUNT; i++) {
		const char *name = options[i].name;

		if (cli_given(name) && settings_is_shape(i) && init)
			fail_usage("--%s cannot change the shape of the model that --init names", name);
		if (cli_given(name) && (settings_is_shape(i) ? !settings_listed(a->shape, name) : !applies(name, init)))
			fail_usage("--%s does not apply to %s", name, a->name);
		if (cli_given(name))
			settings_copy(&s, &r->given, i);
		else if (init && settings_is_shape(i))
			settings_copy(&s, &init->settings, i);
	}
	if (a->task == TASK_PAIR && s.pointer && !init && !cli_given("case"))
		s.letter_case = case_stats_choose(c);
	if (s.mix && a->task != TASK_NEXT_WORD)
		fail_usage("--mix does not apply to %s", a->name);
	return s;
}

/* A tied embedding cannot learn word frequencies without harm to its other job, so the bias starts with them. */
static void start_bias(Model *m, const Corpus *c)
{
	double *frequencies = survey_frequencies(c, m);

	for (Id id = 0; id < vocab_size(&m->vocab); id++)
		m->head.output.b->value.data[id] = (float)log(frequencies[id] * vocab_size(&m->vocab));
	free(frequencies);
}

/* New words come last, so the old values of a weight that has grown are its first ones. */
static void inherit(Model *m, const Model *init)
{
	for (size_t i = 0; i < m->weights.list.count; i++) {
		const Mat old = init->weights.list.at[i]->tensor.value;

		memcpy(m->weights.list.at[i]->tensor.value.data, old.data, mat_size(old) * sizeof *old.data);
	}
}

static void check_labels(Corpus *c, Entries records)
{
	for (size_t i = 0; i < records.count; i++) {
		const Entry e = records.at[i];
		const Id *ids = corpus_ids(c, e);
		uint32_t words = 0;

		for (uint32_t j = 0; j < e.source; j++)
			words += ids[j] != ID_EOS;
		if (words != e.target)
			fail("%s record %zu has %u words but %u labels",
			     records.at == c->train.at ? "training" : "held-out", i + 1, words, e.target);
	}
}

static void check_text(Corpus *c, const Model *outline, const Model *init)
{
	if (c->longest > (uint32_t)model_longest_text(outline))
		fail("a text has %u words, and with these settings the limit is %d (see Limits in train(1))",
		     c->longest, model_longest_text(outline));
	if (c->embedder.path && init && init->pretrained)
		fail("%s has vectors of its own: leave out embed's --model or --vectors", outline->architecture->name);
	if (c->embedder.depth && !model_reads_source(outline))
		fail("vectors from BERT or GPT-2 serve seq2seq, extract and tagger, not %s",
		     outline->architecture->name);
	if (init && !embedder_name_equal(&init->vectors, &c->embedder))
		fail("the stream must come from the same embed options as the one that --init's model learnt from");
	if (c->embedder.pooling && !model_reads_source(outline))
		fail("pooled vectors hold the words that %s must predict: leave out embed's --pool",
		     outline->architecture->name);
	if (model_task(outline) == TASK_SENTENCES && !c->has_sentences)
		fail("no source has more than one sentence: tok -s marks them");
	if (model_task(outline) == TASK_LABEL) {
		check_labels(c, c->train);
		check_labels(c, c->held_out);
	}
}

/* Takes its words and labels from `init`, if there is one, and adds the text's. */
static Model *new_model(Model outline, Corpus *c, Model *init)
{
	if (init) {
		outline.vocab = init->vocab;
		outline.labels = init->labels;
		outline.spellings = init->spellings;
		init->vocab = init->labels = init->spellings = (Vocab){0};
	}
	if (model_folds_case(&outline))
		case_stats_fold(c);
	survey_words(c, &outline);
	if (model_folds_case(&outline))
		case_stats_spell(c, &outline);
	if (vocab_size(&outline.vocab) == ID_FIRST_WORD)
		fail("no word occurs %d times: give more text, or a lower --min-count", outline.settings.min_count);
	if (model_task(&outline) == TASK_SENTENCES)
		oracle_label(c, &outline);
	outline.generation = survey_habits(c, &outline);
	outline.vectors = embedder_name_copy(&c->embedder);
	Model *m = model_new(outline);

	weights_randomise(&m->weights, m->settings.seed);
	if (m->settings.tie)
		start_bias(m, c);
	if (init)
		inherit(m, init);
	return m;
}

/* BERT and GPT-2 keep their pieces, into which the text is cut. */
static Model *model_to_fine_tune(Model outline, Corpus *c, Model *init)
{
	outline.pretrained = init->pretrained;
	init->pretrained = NULL;
	pretrained_set_pairs(outline.pretrained, c->fields == 2);
	Model *m = model_new(outline);

	inherit(m, init);
	corpus_cut(c, m);
	return m;
}

Model *prepare_model(const Request *r, Corpus *c)
{
	Model *init = r->init ? model_load(r->init, (LoadOptions){0}) : NULL;
	const Id first_new = init ? vocab_size(&init->vocab) : ID_FIRST_WORD;
	Model outline = {.architecture = choose_architecture(r, c, init)};

	outline.settings = choose_settings(r, outline.architecture, c, init);
	check_text(c, &outline, init);
	Model *m = init && init->pretrained ? model_to_fine_tune(outline, c, init) : new_model(outline, c, init);

	model_free(init);
	if (!r->valid && m->settings.hold_out > 0)
		hold_out(c, m, first_new);
	if (!c->held_out.count && m->settings.hold_out > 0)
		warning("too little distinct text to hold any out: keeping the last epoch");
	return m;
}
