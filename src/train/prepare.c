#include "train/prepare.h"

#include "data/case_stats.h"
#include "data/copy_stats.h"
#include "data/input_checks.h"
#include "data/oracle.h"
#include "data/spelling.h"
#include "data/split.h"
#include "data/subwords.h"
#include "data/target_stats.h"
#include "data/vocabulary.h"
#include "model/model_file.h"
#include "model/registry.h"
#include "token/template.h"
#include "train/fit_decoding.h"

#define WORRYING_OVERLAP 0.02 /* of a held-out file; any two texts share some short lines */
#define LEAST_RATE 0.1        /* of the default, in fine-tuning */
#define FULL_RATE_TOKENS 1e6
#define FULL_RATE_NEW_WORDS 0.1
#define OPEN_VOCABULARY 0.002 /* the share of a text in unknown words, above which its vocabulary is open */

enum {
	FEATURE_VECTORS = 4096,
	FEW_TARGET_TOKENS = 20000,
	TELLING_TOKENS = 1000 /* in a smaller text most words are rare */
};

enum { USUAL_SUBWORDS = 16000 };
/* A rarer piece is learnt worse than its parts are. A language model's n-grams make use of rarer ones. */
enum { PAIR_PIECE_COUNT = 20, TEXT_PIECE_COUNT = 4 };

/* The setting of an architecture that can learn from pairs by reading a source as a prompt, or NULL. */
static const Setting *prompted_setting(const Architecture *a)
{
	return settings_find(a->settings, offsetof(Recipe, hparams.transformer.prompted));
}

static const Architecture *choose_architecture(const ModelRequest *r, const Corpus *c, const Model *init)
{
	const Architecture *a = r->architecture ? r->architecture
	                        : init          ? init->architecture
	                                        : architecture_for(c->fields == 2 ? TASK_SEQ2SEQ : TASK_LM);
	const bool pairs = task_takes_pairs(a->task);

	if (init && a != init->architecture)
		fail_usage("%s is a %s model, not %s", r->init, init->architecture->name, a->name);
	if (c->fields != 1 + pairs && !prompted_setting(a))
		fail("%s learns from %s, but the records have %d field%s", a->name,
		     pairs ? "a source and its target" : "one text a line", c->fields, c->fields == 1 ? "" : "s");
	return a;
}

static bool request_gives(const ModelRequest *r, size_t offset)
{
	for (int i = 0; i < RECIPE_OPTIONS; i++)
		if (recipe_offset(i) == offset)
			return r->is_given[i];
	return false;
}

/* Options that speak of words keep them whole, and so does a text whose vocabulary is closed, or too small to tell.
 * With no window or span a line's length is limited, and pieces would make it longer.
 */
static bool suits_pieces(const ModelRequest *r, Corpus *c, const Recipe *recipe)
{
	const Hparams *shape = &recipe->hparams;

	if (r->paper || request_gives(r, offsetof(Recipe, training.min_count)))
		return false;
	if (c->fields == 2)
		return copying_falls_short(c);
	return shape->span && shape->window && c->tokens >= TELLING_TOKENS &&
	       vocabulary_unknown_share(c, recipe->training.min_count, recipe->training.vocab_size) > OPEN_VOCABULARY;
}

/* Vectors, features and a truecaser belong to whole words. */
static int choose_subwords(const ModelRequest *r, const Architecture *a, Corpus *c, const Recipe *recipe)
{
	const Hparams *shape = &recipe->hparams;
	const bool learns_case = shape->letter_case == CASE_LEARNT;

	if (!architecture_uses(a, offsetof(Recipe, hparams.subwords)))
		return 0;
	const char *rival = c->embedder.path  ? "the stream's vectors: leave out embed's --model or --vectors"
	                    : shape->features ? "the features of words: --features 0 ignores those"
	                    : shape->letter_case && !learns_case ? "--case, unless that is exact or learnt"
	                    : request_gives(r, offsetof(Recipe, training.vocab_size))
	                            ? "--vocab-size: it sets the size itself"
	                            : NULL;
	const bool is_given = r->init || request_gives(r, offsetof(Recipe, hparams.subwords));

	if (rival && (shape->subwords || learns_case))
		fail_usage("%s does not go with %s", shape->subwords ? "--subwords" : "--case learnt", rival);
	if (learns_case && is_given && !shape->subwords)
		fail_usage("--case learnt needs pieces of words, so it does not go with --subwords 0");
	if (rival || is_given)
		return shape->subwords;
	return learns_case || input_lacks_spaces(c) || suits_pieces(r, c, recipe) ? USUAL_SUBWORDS : 0;
}

static int choose_case(Corpus *c, const Hparams *shape)
{
	if (c->fields == 1)
		return shape->subwords ? CASE_LEARNT : CASE_EXACT;
	return shape->pointer && !shape->subwords ? case_stats_choose(c) : CASE_EXACT;
}

/* A few short targets teach little, however long their sources are, so such a text counts as their tokens alone. */
static uint64_t size_for_defaults(const Architecture *a, const Corpus *c)
{
	uint64_t written = 0;

	for (size_t id = ID_FIRST_WORD; id < c->counts.count; id++)
		written += c->counts.at[id].written;
	return a->task == TASK_SEQ2SEQ && !a->huggingface && written < FEW_TARGET_TOKENS ? written : c->tokens;
}

/* It is called again once a corpus has been cut into `subwords` pieces, as the defaults follow its length in those. */
static Recipe choose_recipe(const ModelRequest *r, const Architecture *a, Corpus *c, const Model *init, int subwords)
{
	Recipe recipe = r->paper                  ? architecture_paper(a)
	                : init && !a->huggingface ? model_recipe(init)
	                                          : architecture_defaults(a, size_for_defaults(a, c));
	const RecipeOptions options = recipe_options(&recipe);
	Hparams *shape = &recipe.hparams;

	if (c->has_features && architecture_uses(a, offsetof(Recipe, hparams.features)))
		shape->features = FEATURE_VECTORS;
	if (init)
		*shape = init->network.hparams;
	bool case_is_open = !init && architecture_uses(a, offsetof(Recipe, hparams.letter_case));

	for (int i = 0; i < RECIPE_OPTIONS; i++) {
		if (!r->is_given[i])
			continue;
		if (init && recipe_offset(i) < offsetof(Recipe, training))
			fail_usage("--%s cannot change the shape of the model that --init names", options.at[i].name);
		if (!architecture_uses(a, recipe_offset(i)))
			fail_usage("--%s does not apply to %s", options.at[i].name, a->name);
		recipe_copy(&recipe, &r->given, i);
		case_is_open &= options.at[i].value.integer != &shape->letter_case;
	}
	if (a->task == TASK_LM && shape->letter_case != CASE_EXACT && shape->letter_case != CASE_LEARNT)
		fail_usage("--case is exact or learnt for %s", a->name);
	shape->subwords = subwords ? subwords : choose_subwords(r, a, c, &recipe);
	if (shape->subwords && !init && !r->paper && !request_gives(r, offsetof(Recipe, training.min_count)))
		recipe.training.min_count = c->fields == 1 ? TEXT_PIECE_COUNT : PAIR_PIECE_COUNT;
	if (case_is_open)
		shape->letter_case = choose_case(c, shape);
	if (!r->paper)
		stopped_run_apply(&r->stopped, a, r->is_given, &recipe);
	if (recipe.training.mix && a->task != TASK_LM)
		fail_usage("--mix does not apply to %s", a->name);
	return recipe;
}

static void check_text(Corpus *c, const Architecture *a, const Model *init, bool has_subwords)
{
	if (c->embedder.path && a->huggingface)
		fail("%s has vectors of its own: leave out embed's --model or --vectors", a->name);
	if (c->embedder.layout.depth && !a->encode)
		fail("vectors from a transformer serve seq2seq, extract and tagger, not %s", a->name);
	if (init && !embedder_name_equal(&init->embedder, &c->embedder))
		fail("the stream must come from the same embed options as the one that --init's model learnt from");
	if (c->embedder.pooling && !a->encode)
		fail("pooled vectors hold the words that %s must predict: leave out embed's --pool", a->name);
	if (a->task == TASK_EXTRACT && !c->has_sentences)
		fail("no source has more than one sentence: tok -s marks them");
	input_check(c, a->task, has_subwords || a->huggingface);
}

/* The words and labels are those of `old`, if it is not NULL, and then the text's. */
static void learn_words(ModelSpec *spec, Corpus *c, const Processor *old)
{
	const TrainConfig *config = &spec->recipe.training;
	const Task task = spec->architecture->task;
	Truecaser truecaser = {.style = spec->recipe.hparams.letter_case};
	Vocab words = vocab_copy(old ? old->tokenizer->words : NULL);

	if (truecaser.style)
		case_stats_fold(c);
	vocabulary_extend(c, &words, config->min_count, config->vocab_size);
	if (truecaser.style) {
		truecaser.spellings = vocab_copy(old ? &old->tokenizer->truecaser->spellings : NULL);
		case_stats_spell(c, &words, &truecaser);
	}
	spec->tokenizer = word_tokenizer_new(words, truecaser);
	if (!task_gives_labels(task))
		return;
	Vocab labels = vocab_copy(old ? old->target_tokenizer->words : NULL);

	if (task == TASK_TAGGING) {
		vocabulary_extend_labels(c, &labels);
	} else {
		vocab_add(&labels, span_of("0"));
		vocab_add(&labels, span_of("1"));
	}
	spec->labels = word_tokenizer_new(labels, (Truecaser){0});
}

/* A model from a folder keeps its tokenizer and its config.json, which records whether it now learns from pairs. */
static void take_tokenizer(ModelSpec *spec, const Corpus *c, Model *init)
{
	const Setting *prompted = prompted_setting(spec->architecture);

	spec->tokenizer = init->network.processor.tokenizer;
	init->network.processor.tokenizer = init->network.processor.target_tokenizer = NULL;
	spec->config = json_incref(init->config);
	if (prompted) {
		setting_store(prompted, c->fields == 2, &spec->recipe);
		json_object_set_new(spec->config, prompted->key, json_boolean(c->fields == 2));
	}
}

/* A tied embedding cannot learn word frequencies without harm to its other job, so the bias starts with them. */
static void start_bias(const Network *n, const Corpus *c)
{
	const Mat bias = weights_find(&n->weights, "output.bias")->tensor.value;
	double *frequencies = vocabulary_frequencies(c, n->processor.tokenizer->words);

	for (int id = 0; id < bias.cols; id++)
		bias.data[id] = (float)log(frequencies[id] * bias.cols);
	free(frequencies);
}

/* New words come last, so the old values of a weight that has grown are its first ones. */
static void start_weights(Model *m, const Corpus *c, const Model *init)
{
	Weights *w = &m->network.weights;

	weights_allocate(w);
	weights_randomise(w, m->training.seed);
	if (m->network.hparams.tie)
		start_bias(&m->network, c);
	for (size_t i = 0; init && i < w->list.count; i++) {
		const Mat old = init->network.weights.list.at[i]->tensor.value;

		memcpy(w->list.at[i]->tensor.value.data, old.data, mat_size(old) * sizeof *old.data);
	}
}

/* A high rate makes a model forget, and a little text cannot make that good. But words that are new start from nothing,
 * and a text with many of them is far from the old one.
 */
static double fine_tuning_rate(const Model *m, const Corpus *c, const Model *init)
{
	double words = 0, new_words = 0;

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		const uint64_t seen = c->counts.at[id].seen;

		words += (double)seen;
		if (seen >= (uint64_t)m->training.min_count &&
		    vocab_find(init->network.processor.tokenizer->words, vocab_word(&c->words, id)) == ID_UNK)
			new_words += (double)seen;
	}
	const double share = MAX(sqrt((double)c->tokens / FULL_RATE_TOKENS), new_words / words / FULL_RATE_NEW_WORDS);

	return MIN(init->training.lr,
	           architecture_defaults(m->architecture, c->tokens).training.lr * MIN(1, MAX(LEAST_RATE, share)));
}

bool request_gives_rate(const ModelRequest *r)
{
	return request_gives(r, offsetof(Recipe, training.lr));
}

static void hold_out(Corpus *c, Task task, double share)
{
	const double overlap = c->held_out.count ? split_overlap(c, task) : 0;

	if (overlap > WORRYING_OVERLAP)
		warning("%.0f%% of the held-out text is also in the training text, or nearly, so its loss is too low: "
		        "remove those records, or leave out --valid",
		        100 * overlap);
	if (c->held_out.count || share == 0)
		return;
	split_corpus(c, task, share);
	if (!c->held_out.count)
		warning("too little distinct text to hold any out: keeping the last epoch (--valid names other text to "
		        "judge by)");
}

/* The text is split first, as it is for a model of words, so that the held-out part has no say in the pieces. */
static void learn_subwords(ModelSpec *spec, const ModelRequest *r, Corpus *c, const Model *init)
{
	const Recipe recipe = spec->recipe;

	hold_out(c, spec->architecture->task, recipe.training.hold_out);
	spec->tokenizer = subwords_learn(c,
	                                 (SubwordSettings){.most = recipe.hparams.subwords,
	                                                   .min_count = recipe.training.min_count,
	                                                   .learns_case = recipe.hparams.letter_case == CASE_LEARNT},
	                                 init ? init->network.processor.tokenizer : NULL);
	subwords_cut(c, spec->tokenizer);
	spec->recipe = choose_recipe(r, spec->architecture, c, init, recipe.hparams.subwords);
}

static void warn_of_unknown_words(const Corpus *c, const Model *m)
{
	double *frequencies = vocabulary_frequencies(c, m->network.processor.tokenizer->words);
	const double unknown = frequencies[ID_UNK] / (1 - frequencies[ID_EOS]);

	if (unknown > 0.5 && c->tokens >= TELLING_TOKENS && !m->network.processor.copies)
		warning("the model can never write %.0f%% of the text, which is in words too rare for its vocabulary: "
		        "cut the text into smaller tokens, lower --min-count or raise --vocab-size",
		        100 * unknown);
	free(frequencies);
}

/* Gives the records the form that the model learns from, and sets some aside. Ids from `first_new` on are new words. */
static void prepare_corpus(Corpus *c, Model *m, Id first_new)
{
	const Processor *p = &m->network.processor;

	if (!p->tokenizer->words)
		corpus_encode(c, &m->network);
	if (p->task == TASK_EXTRACT)
		m->generation.sentences = oracle_label(c, p->target_tokenizer->words);
	if (!task_gives_labels(p->task))
		m->generation = target_stats(c);
	if (!p->tokenizer->cuts_words)
		hold_out(c, p->task, m->training.hold_out);
	if (c->encoded || task_gives_labels(p->task))
		return;
	warn_of_unknown_words(c, m);
	if (c->held_out_of_input)
		spelling_mark_unlearnt(c, p->tokenizer, m->training.min_count,
		                       p->tokenizer->size == (Id)m->training.vocab_size, first_new);
	c->spelling_nats = spelling_nats(c, p);
}

Model *prepare_model(const ModelRequest *r, Corpus *c)
{
	Model *init = r->init ? model_load(r->init, (LoadOptions){0}) : NULL;
	const Id first_new = init ? init->network.processor.tokenizer->size : ID_FIRST_WORD;
	const Architecture *a = choose_architecture(r, c, init);
	ModelSpec spec = {.architecture = a,
	                  .recipe = choose_recipe(r, a, c, init, 0),
	                  .embedder = embedder_name_copy(&c->embedder)};

	check_text(c, a, init, spec.recipe.hparams.subwords);
	if (init && a->huggingface)
		take_tokenizer(&spec, c, init);
	else if (spec.recipe.hparams.subwords)
		learn_subwords(&spec, r, c, init);
	else
		learn_words(&spec, c, init ? &init->network.processor : NULL);
	if (r->source_template && (!spec.config || c->fields != 2))
		fail_usage("--template applies only to fine-tuning a pretrained model on pairs");
	if (r->source_template)
		json_object_set_new(spec.config, TEMPLATE_KEY, json_string(r->source_template));
	else if (c->fields != 2)
		json_object_del(spec.config, TEMPLATE_KEY);
	Model *m = model_new(spec);

	if (c->longest > (uint32_t)m->network.processor.max_words)
		fail("a text has %u %s, and with these settings the limit is %d (see Limits in train(1))", c->longest,
		     spec.tokenizer->cuts_words ? "pieces" : "words", m->network.processor.max_words);
	if (spec.tokenizer->size == ID_FIRST_WORD)
		fail("no word occurs %d times: give more text, or a lower --min-count", m->training.min_count);
	start_weights(m, c, init);
	if (init && !a->huggingface && !r->paper && !request_gives_rate(r) &&
	    init->training.optimiser == OPTIMISER_ADAM && m->training.optimiser == OPTIMISER_ADAM)
		m->training.lr = fine_tuning_rate(m, c, init);
	prepare_corpus(c, m, first_new);
	if (init)
		decoding_inherit(m, init, c);
	model_free(init);
	return m;
}
