#include "model/sentence_modules.h"

#include "base/hash.h"
#include "io/json_config.h"
#include "model/safetensors_files.h"
#include "model/weight_loader.h"
#include "token/subword_tokenizer.h"

#define MODULES_FILE "modules.json"
#define WAY_ON "; --pool words gives the mean of the words' vectors"
#define CONVERTER                                                                                                      \
	"import torch, safetensors.torch as s; s.save_file(torch.load(\"pytorch_model.bin\", \"cpu\"), "               \
	"\"" WEIGHTS_FILE "\")"

enum { MAX_WIDTH = 1 << 16 };

static const JsonRule transformer_rules[] = {
	{"transformer_task", "[null, \"feature-extraction\"]"},
	{"module_output_name", "[null, \"token_embeddings\"]"},
	{"modality_config",
         "[null, {\"text\": {\"method\": \"forward\", \"method_output_name\": \"last_hidden_state\"}}]"},
	{"processing_kwargs", "[null, {}]"},
	{"tokenizer_name_or_path", "[null]"},
	{"model_args", "[null, {}]"},
	{"model_kwargs", "[null, {}]"},
	{"tokenizer_args", "[null, {}]"},
	{"processor_kwargs", "[null, {}]"},
	{"config_args", "[null, {}]"},
	{"config_kwargs", "[null, {}]"},
	{0},
};

static const JsonRule layer_rules[] = {
	{"module_input_name", "[null, \"sentence_embedding\"]"},
	{"module_output_name", "[null, \"sentence_embedding\"]"},
	{"use_residual", "[null, false]"},
	{"activation_function", "[null, \"torch.nn.modules.activation.Tanh\", \"torch.nn.modules.linear.Identity\"]"},
	{0},
};

bool sentence_modules_are_at(const char *path)
{
	return folder_holds(path, MODULES_FILE);
}

/* The library has moved its classes between packages, so only the two ends of a type count. */
static bool is_a(const json_t *module, const char *class)
{
	const Span type = json_span(json_object_get(module, "type"));

	return span_starts(type, "sentence_transformers.") && strcmp(strrchr(type.data, '.') + 1, class) == 0;
}

static char *folder_of(const json_t *module, const char *folder)
{
	const Span path = json_span(json_object_get(module, "path"));

	if (strstr(path.data, ".."))
		fail("%s/" MODULES_FILE ": the path '%.*s' is not inside this folder", folder, SPAN_SHOWN(path));
	return string_printf("%s%s%s", folder, path.size ? "/" : "", path.data);
}

char *sentence_modules_transformer(const char *folder)
{
	json_t *list = json_file_read(folder, MODULES_FILE, JSON_ARRAY, 0);
	char *path = folder_of(json_array_get(list, 0), folder);

	json_decref(list);
	return path;
}

static void read_transformer(SentenceModules *m, const char *folder, const Network *n)
{
	const JsonConfig s = json_config_open(folder, "sentence_bert_config.json");
	const JsonConfig tokenizer = json_config_open(folder, "tokenizer_config.json");
	const int positions = n->processor.positions;
	const int usual = subword_tokenizer_vocab(n->processor.tokenizer)->max_length;

	if (!n->bidirectional)
		fail("%s: a sentence encoder on a decoder is not supported" WAY_ON, folder);
	json_config_check(s, transformer_rules, WAY_ON);
	json_config_check(tokenizer, (const JsonRule[]){{"truncation_side", "[null, \"right\"]"}, {0}}, WAY_ON);
	m->lower_case = json_config_flag(s, "do_lower_case", false);
	m->max_length = json_config_count(s, "max_seq_length", usual ? usual : positions);
	m->max_length = MAX(3, MIN(m->max_length, positions));
	json_decref(s.values);
	json_decref(tokenizer.values);
}

/* The newer files list the modes. The older ones have a flag for each, and the order is that of PoolingMode. */
static void read_pooling(SentenceModules *m, const char *folder)
{
	static const char *const names[MODE_COUNT][2] = {
		[MODE_CLS] = {"cls", "pooling_mode_cls_token"},
		[MODE_MAX] = {"max", "pooling_mode_max_tokens"},
		[MODE_MEAN] = {"mean", "pooling_mode_mean_tokens"},
		[MODE_SQRT_LENGTH] = {"mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"},
		[MODE_WEIGHTED_MEAN] = {"weightedmean", "pooling_mode_weightedmean_tokens"},
		[MODE_LAST] = {"lasttoken", "pooling_mode_lasttoken"},
	};
	const JsonConfig s = {.values = json_file_read(folder, "config.json", JSON_OBJECT, 0),
	                      .folder = folder,
	                      .file = "config.json"};
	const json_t *listed = json_config_at(s, "pooling_mode");
	const size_t count = json_is_array(listed) ? json_array_size(listed) : listed != NULL;

	for (PoolingMode mode = 0; !listed && mode < MODE_COUNT; mode++)
		if (json_config_flag(s, names[mode][1], false))
			m->modes[m->mode_count++] = mode;
	for (size_t i = 0; i < count; i++) {
		const Span name = json_span(json_is_array(listed) ? json_array_get(listed, i) : listed);
		PoolingMode mode = 0;

		while (mode < MODE_COUNT && !span_equal(name, span_of(names[mode][0])))
			mode++;
		if (mode == MODE_COUNT || i == MODE_COUNT)
			json_config_refuse(s, "pooling_mode", WAY_ON);
		m->modes[m->mode_count++] = mode;
	}
	if (!m->mode_count)
		m->modes[m->mode_count++] = MODE_MEAN;
	if (*m->prompt && !json_config_flag(s, "include_prompt", true))
		json_config_refuse(s, "include_prompt", " with a default prompt" WAY_ON);
	m->width *= m->mode_count;
	json_decref(s.values);
}

static Mat read_matrix(const Frame *f, const char *name, int rows, int cols)
{
	const Stored stored = stored_floats(f, name, rows, cols);
	const Mat m = mat_of(NEW(float, (size_t)rows *(size_t)cols), rows, cols);

	mat_convert(m, stored, 0);
	return m;
}

static void read_layer(SentenceModules *m, const char *folder, bool is_dense)
{
	const JsonConfig s = json_config_open(folder, "config.json");
	SentenceLayer layer = {0};

	json_config_check(s, layer_rules, WAY_ON);
	if (is_dense) {
		const int outputs = json_config_count(s, "out_features", 0);
		Frame *f = safetensors_files_map(folder, CONVERTER);

		if (!outputs || outputs > MAX_WIDTH)
			json_config_refuse(s, "out_features", WAY_ON);
		layer.weight = read_matrix(f, "linear.weight", outputs, m->width);
		if (json_config_flag(s, "bias", true))
			layer.bias = read_matrix(f, "linear.bias", 1, outputs);
		layer.tanh = !span_ends(json_span(json_config_at(s, "activation_function")), "Identity");
		m->width = outputs;
		frame_free(f);
	}
	ARRAY_PUSH(m->layers, layer);
	json_decref(s.values);
}

static char *default_prompt(JsonConfig s)
{
	const char *name = json_config_text(s, "default_prompt_name");
	const json_t *prompt = name ? json_object_get(json_config_at(s, "prompts"), name) : NULL;

	if (name && !prompt)
		json_config_refuse(s, "default_prompt_name", ": there is no such prompt");
	return string_printf("%s", json_span(prompt).data);
}

SentenceModules *sentence_modules_open(const char *folder, const Network *transformer)
{
	json_t *list = json_file_read(folder, MODULES_FILE, JSON_ARRAY, 0);
	const JsonConfig s = json_config_open(folder, "config_sentence_transformers.json");
	SentenceModules *m = NEW(SentenceModules, 1);

	m->prompt = default_prompt(s);
	m->width = transformer->vectors_out.units;
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *module = json_array_get(list, i);
		char *path = folder_of(module, folder);

		if (i == 0 && is_a(module, "Transformer"))
			read_transformer(m, path, transformer);
		else if (i == 1 && is_a(module, "Pooling"))
			read_pooling(m, path);
		else if (i > 1 && (is_a(module, "Dense") || is_a(module, "Normalize")))
			read_layer(m, path, is_a(module, "Dense"));
		else
			fail("%s/" MODULES_FILE ": module %zu, '%s', is not supported there" WAY_ON, folder, i,
			     json_span(json_object_get(module, "type")).data);
		free(path);
	}
	if (!m->mode_count)
		fail("%s/" MODULES_FILE ": there is no Pooling module" WAY_ON, folder);
	m->width = MIN(m->width, json_config_count(s, "truncate_dim", m->width));
	json_decref(s.values);
	json_decref(list);
	return m;
}

uint64_t sentence_modules_hash(const SentenceModules *m)
{
	uint64_t hash = hash_pair(hash_pair(hash_span(span_of(m->prompt)), m->lower_case), (uint64_t)m->max_length);

	for (int i = 0; i < m->mode_count; i++)
		hash = hash_pair(hash, m->modes[i]);
	for (size_t i = 0; i < m->layers.count; i++) {
		const SentenceLayer *layer = &m->layers.at[i];

		hash = hash_pair(hash, layer->tanh);
		if (layer->weight.data)
			hash = hash_pair(hash, weights_hash(layer->weight));
		if (layer->bias.data)
			hash = hash_pair(hash, weights_hash(layer->bias));
	}
	return hash;
}

void sentence_modules_free(SentenceModules *m)
{
	if (!m)
		return;
	for (size_t i = 0; i < m->layers.count; i++) {
		free(m->layers.at[i].weight.data);
		free(m->layers.at[i].bias.data);
	}
	free(m->layers.at);
	free(m->prompt);
	free(m);
}
