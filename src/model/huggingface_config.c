#include "model/huggingface_config.h"

#include "io/json_config.h"
#include "model/registry.h"
#include "token/subword_tokenizer.h"

enum { FEWEST_POSITIONS = 8, MOST_ATTENTION_WIDTH = 1 << 18 };

const char *const decoder_prompt_keys[2] = {"decoder_start_token_id", "forced_bos_token_id"};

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
	} known[] = {{"gelu", EXACT_GELU}, {"gelu_new", GELU}, {"gelu_fast", GELU}, {"gelu_pytorch_tanh", GELU},
	             {"relu", RELU},       {"silu", SIGMOID},  {"swish", SIGMOID}};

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
	if (!json_is_integer(given) || json_integer_value(given) < s->lowest || json_integer_value(given) > s->highest)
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
		{"head_dim", offsetof(Recipe, hparams.transformer.head_width)},
	};

	for (size_t i = 0; i < COUNT_OF(aliases); i++) {
		const Setting *s = settings_find(table, aliases[i].offset);
		json_t *given = json_object_get(config, aliases[i].alias);

		if (s && given)
			json_object_set(config, s->key, given);
	}
}

/* As in transformers, a folder that has generation_config.json is not asked for these in config.json. */
static void take_decoder_prompt(json_t *config, const char *folder)
{
	if (!folder_holds(folder, "generation_config.json"))
		return;
	json_t *generation = json_file_read(folder, "generation_config.json", JSON_OBJECT, 0);

	json_object_del(config, decoder_prompt_keys[1]);
	for (size_t i = 0; i < COUNT_OF(decoder_prompt_keys); i++) {
		json_t *given = json_object_get(generation, decoder_prompt_keys[i]);

		if (given && !json_is_null(given))
			json_object_set(config, decoder_prompt_keys[i], given);
	}
	json_decref(generation);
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
	if (a->encode)
		take_decoder_prompt(config, folder);
	if (a->huggingface->settle)
		a->huggingface->settle(settings);
	for (const Setting *s = a->settings; s->type; s++) {
		const json_t *given = s->key ? json_config_at(settings, s->key) : NULL;
		const bool fits = s->type == SETTING_FLAG         ? json_is_boolean(given)
		                  : s->type == SETTING_ACTIVATION ? json_is_string(given)
		                                                  : json_is_number(given);

		if (given && !fits)
			json_config_refuse(settings, s->key, ": it is of the wrong type");
	}
}

#define KEY_OF(table, member) settings_find(table, offsetof(Recipe, hparams.transformer.member))->key
#define MUST_DIVIDE(part, whole)                                                                                       \
	do {                                                                                                           \
		if (c->part > 0 && c->whole % c->part)                                                                 \
			fail("%s: config.json: %s does not divide %s", origin, KEY_OF(table, part),                    \
			     KEY_OF(table, whole));                                                                    \
	} while (0)

static void check_shape(const TransformerConfig *c, const Setting *table, const char *origin)
{
	const int64_t head_width = c->head_width > 0 ? c->head_width : c->width / c->heads;

	if (c->head_width <= 0)
		MUST_DIVIDE(heads, width);
	MUST_DIVIDE(decoder_heads, width);
	MUST_DIVIDE(kv_heads, heads);
	if (head_width * c->heads > MOST_ATTENTION_WIDTH)
		fail("%s: config.json: %s is too large", origin, KEY_OF(table, head_width));
	if (c->rope_base != 0 && (c->rope_base < 1 || head_width % 2))
		fail("%s: config.json: RoPE needs heads of even width, and a rope_theta of at least 1", origin);
	if (c->buckets && c->max_distance <= c->buckets / 2)
		fail("%s: config.json: %s must be above half of %s", origin, KEY_OF(table, max_distance),
		     KEY_OF(table, buckets));
	if (c->pad + FEWEST_POSITIONS > c->positions)
		fail("%s: config.json: %s leaves too few positions", origin, KEY_OF(table, pad));
	if (MAX(c->decoder_start, c->forced_bos) >= c->vocab_size)
		fail("%s: config.json: %s is not an id of the vocabulary", origin,
		     decoder_prompt_keys[c->decoder_start < c->vocab_size]);
}

/* Only a masked model reads the mask token, and bart-large-cnn has no row for it. */
static void check_tokenizer(const SubwordVocab *pieces, const Architecture *a, int vocab_size, const char *origin)
{
	static const char *const kinds[] = {
		[SUBWORD_BPE] = "BPE", [SUBWORD_WORDPIECE] = "WordPiece", [SUBWORD_UNIGRAM] = "Unigram"};
	const bool masked = a->huggingface->masked;
	const int mask = pieces->special_ids.mask;

	if (subword_count(pieces) - (!masked && mask == vocab_size) > vocab_size)
		fail("%s: the tokenizer does not fit the model: it has %d pieces, and vocab_size is %d", origin,
		     subword_count(pieces), vocab_size);
	if (masked ? mask < 0 : pieces->kind == SUBWORD_WORDPIECE)
		fail("%s: a %s tokenizer is not supported for %s", origin, kinds[pieces->kind], a->name);
}

void huggingface_configure(ModelSpec *spec, json_t *config, SubwordVocab *pieces, const char *origin)
{
	const Setting *table = spec->architecture->settings;
	TransformerConfig *c = &spec->recipe.hparams.transformer;

	refuse_variants(config, origin);
	for (const Setting *s = table; s->type; s++)
		if (s->offset < offsetof(Recipe, training))
			setting_store(s, s->key ? value_of(s, json_object_get(config, s->key), origin) : s->value,
			              &spec->recipe);
	c->ffn_width = c->ffn_width < 0 ? 4 * c->width : c->ffn_width;
	check_shape(c, table, origin);
	check_tokenizer(pieces, spec->architecture, c->vocab_size, origin);
	spec->config = config;
	spec->tokenizer = subword_tokenizer_new(pieces, c->vocab_size);
}
