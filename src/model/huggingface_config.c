#include "model/huggingface_config.h"

#include "io/json_config.h"
#include "model/registry.h"
#include "token/subword_tokenizer.h"

const Architecture *huggingface_architecture(const json_t *config, const char *origin)
{
	const char *name = json_string_value(json_object_get(config, "model_type"));
	const Architecture *a = name ? architecture_named(name) : NULL;
	Buffer known = {0};

	if (a && a->huggingface)
		return a;
	for (const char *const *other = architecture_names(true); *other; other++)
		buffer_printf(&known, "%s%s", !known.count ? "" : other[1] ? ", " : " and ", *other);
	fail("%s: the architecture '%.*s' is not supported, only %s", origin, SPAN_SHOWN(span_of(name ? name : "")),
	     known.at);
}

static Activation activation_named(const char *name, const char *origin)
{
	static const struct {
		const char *name;
		Activation function;
	} known[] = {{"gelu", EXACT_GELU},
	             {"gelu_new", GELU},
	             {"gelu_fast", GELU},
	             {"gelu_pytorch_tanh", GELU},
	             {"relu", RELU}};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (strcmp(name, known[i].name) == 0)
			return known[i].function;
	fail("%s: the activation '%.*s' is not supported", origin, SPAN_SHOWN(span_of(name)));
}

static double value_of(const Setting *s, const json_t *given, const char *origin)
{
	if (s->type == SETTING_FLAG)
		return json_is_boolean(given) ? json_is_true(given) : s->value;
	if (s->type == SETTING_REAL)
		return json_is_number(given) ? json_number_value(given) : s->value;
	if (s->type == SETTING_ACTIVATION)
		return json_is_string(given) ? activation_named(json_string_value(given), origin) : s->value;
	if (s->value != 0 && (!given || json_is_null(given)))
		return s->value;
	if (json_integer_value(given) < s->lowest || json_integer_value(given) > s->highest)
		fail("%s: config.json: %s must be a whole number from %d to %d", origin, s->key, s->lowest, s->highest);
	return (double)json_integer_value(given);
}

/* These options of transformers change the arithmetic, and one value of each is supported. */
static void refuse_variants(const json_t *config, const char *origin)
{
	json_t *usual =
		json_pack("{sb sb sb sb ss}", "scale_attn_weights", true, "scale_attn_by_inverse_layer_idx", false,
	                  "add_cross_attention", false, "is_decoder", false, "position_embedding_type", "absolute");

	for (void *entry = json_object_iter(usual); entry; entry = json_object_iter_next(usual, entry)) {
		const json_t *given = json_object_get(config, json_object_iter_key(entry));

		if (given && !json_equal(given, json_object_iter_value(entry)))
			fail("%s: config.json: this value of %s is not supported", origin, json_object_iter_key(entry));
	}
	json_decref(usual);
}

/* In every config of transformers these names are aliases of the architecture's own, and overrule them. */
static void follow_aliases(json_t *config, const Setting *table)
{
	static const struct {
		const char *alias;
		size_t offset;
	} aliases[] = {
		{"num_hidden_layers", offsetof(Recipe, hparams.transformer.layers)},
		{"hidden_size", offsetof(Recipe, hparams.transformer.width)},
		{"num_attention_heads", offsetof(Recipe, hparams.transformer.heads)},
		{"max_position_embeddings", offsetof(Recipe, hparams.transformer.positions)},
	};

	for (size_t i = 0; i < COUNT_OF(aliases); i++) {
		const Setting *s = settings_find(table, aliases[i].offset);
		json_t *given = json_object_get(config, aliases[i].alias);

		if (s && given)
			json_object_set(config, s->key, given);
	}
}

void huggingface_settle(json_t *config, const Architecture *a, const char *folder)
{
	static const JsonRule rules[] = {
		{"auto_map", "[null, {}]"},
		{"quantization_config", "[null]"},
		{"transformers_weights", "[null]"},
		{"pruned_heads", "[null, {}]"},
		{0},
	};
	const JsonConfig settings = {.values = config, .folder = folder, .file = "config.json"};
	const bool causal = !a->huggingface->masked;

	json_config_check(settings, rules, "");
	if (json_config_flag(settings, "is_causal", causal) != causal)
		json_config_refuse(settings, "is_causal", "");
	if (folder_holds(folder, "adapter_config.json"))
		fail("%s: adapter_config.json is not supported: save the model after PEFT's merge_and_unload()",
		     folder);
	follow_aliases(config, a->settings);
	for (const Setting *s = a->settings; s->type; s++) {
		const json_t *given = s->key ? json_config_at(settings, s->key) : NULL;
		const bool fits = s->type == SETTING_FLAG         ? json_is_boolean(given)
		                  : s->type == SETTING_ACTIVATION ? json_is_string(given)
		                                                  : json_is_number(given);

		if (given && !fits)
			json_config_refuse(settings, s->key, ": it is of the wrong type");
	}
}

void huggingface_configure(ModelSpec *spec, json_t *config, SubwordVocab *pieces, const char *origin)
{
	const Setting *table = spec->architecture->settings;
	TransformerConfig *c = &spec->recipe.hparams.transformer;

	refuse_variants(config, origin);
	for (const Setting *s = table; s->type; s++)
		if (s->key)
			setting_store(s, value_of(s, json_object_get(config, s->key), origin), &spec->recipe);
	c->ffn_width = c->ffn_width < 0 ? 4 * c->width : c->ffn_width;
	if (c->width % c->heads)
		fail("%s: config.json: %s does not divide %s", origin,
		     settings_find(table, offsetof(Recipe, hparams.transformer.heads))->key,
		     settings_find(table, offsetof(Recipe, hparams.transformer.width))->key);
	if (subword_count(pieces) > c->vocab_size)
		fail("%s: the tokenizer does not fit the model: it has %d pieces, and vocab_size is %d", origin,
		     subword_count(pieces), c->vocab_size);
	if ((pieces->special_ids.mask >= 0) != spec->architecture->huggingface->masked)
		fail("%s: a %s tokenizer is not supported for %s", origin,
		     pieces->kind == SUBWORD_BPE ? "BPE" : "WordPiece", spec->architecture->name);
	spec->config = config;
	spec->tokenizer = subword_tokenizer_new(pieces, c->vocab_size);
}
