#include "token/subword_files.h"

#include <unistd.h>

#include "base/buffer.h"
#include "io/reader.h"

#define ONLY_OURS ", only GPT-2's and BERT's tokenizers"

typedef enum { CLASS_UNNAMED, CLASS_GPT2, CLASS_BERT, CLASS_GENERIC /* tokenizer.json says all */ } TokenizerClass;

static const JsonRule bpe_rules[] = {
	{"model.type", "[null, \"BPE\"]"},
	{"normalizer.type", "[null]"},
	{"pre_tokenizer.type", "[\"ByteLevel\"]"},
	{"pre_tokenizer.add_prefix_space", "[false]"},
	{"pre_tokenizer.use_regex", "[null, true]"},
	{"model.dropout", "[null, 0]"},
	{"model.continuing_subword_prefix", "[null, \"\"]"},
	{"model.end_of_word_suffix", "[null, \"\"]"},
	{"model.ignore_merges", "[null, false]"},
	{0},
};

static const JsonRule wordpiece_rules[] = {
	{"model.type", "[null, \"WordPiece\"]"},
	{"normalizer.type", "[\"BertNormalizer\"]"},
	{"normalizer.clean_text", "[true]"},
	{"pre_tokenizer.type", "[\"BertPreTokenizer\"]"},
	{"model.continuing_subword_prefix", "[\"##\"]"},
	{"model.max_input_chars_per_word", "[100]"},
	{0},
};

static const JsonRule config_rules[] = {{"add_prefix_space", "[null, false]"}, {"auto_map", "[null, {}]"}, {0}};

static TokenizerClass class_of(const SubwordFiles *f)
{
	static const struct {
		const char *name;
		TokenizerClass class;
	} known[] = {
		{"GPT2Tokenizer", CLASS_GPT2},        {"BertTokenizer", CLASS_BERT},
		{"DistilBertTokenizer", CLASS_BERT},  {"ElectraTokenizer", CLASS_BERT},
		{"MobileBertTokenizer", CLASS_BERT},  {"PreTrainedTokenizer", CLASS_GENERIC},
		{"TokenizersBackend", CLASS_GENERIC},
	};
	const JsonConfig naming = json_config_at(f->config, "tokenizer_class") ? f->config : f->model;
	const char *name = json_config_text(naming, "tokenizer_class");

	if (!name)
		return CLASS_UNNAMED;
	const Span stem = {name, strlen(name) - (span_ends(span_of(name), "Fast") ? strlen("Fast") : 0)};
	const bool has_merges = json_config_at(f->tokenizer, "model.merges");

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		const TokenizerClass class = known[i].class;

		if (!span_equal(stem, span_of(known[i].name)))
			continue;
		if (f->tokenizer.values ? class == (has_merges ? CLASS_BERT : CLASS_GPT2) : class == CLASS_GENERIC)
			json_config_refuse(naming, "tokenizer_class", " without a tokenizer.json of its kind");
		return class;
	}
	json_config_refuse(naming, "tokenizer_class", ONLY_OURS);
}

/* Spaces at the end of a line, and blank lines at the end of the file, are left out. */
static json_t *read_lines(const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	Reader *in = reader_open_file(path);
	json_t *lines = json_array();

	for (Span line; reader_line(in, &line);) {
		while (span_ends(line, " ") || span_ends(line, "\t"))
			line.size--;
		json_array_append_new(lines, json_stringn_nocheck(line.data, line.size));
	}
	for (size_t count = json_array_size(lines); count && !json_string_length(json_array_get(lines, count - 1));)
		json_array_remove(lines, --count);
	if (!json_array_size(lines))
		fail("%s: the file is empty", path);
	reader_close(in);
	free(path);
	return lines;
}

/* The part of a tokenizer.json that the files which came before it hold. */
static json_t *read_older_files(const char *folder, TokenizerClass class)
{
	if (class == CLASS_GPT2 || (class == CLASS_UNNAMED && folder_holds(folder, "vocab.json")))
		return json_pack("{s{soso}}", "model", "vocab", json_file_read(folder, "vocab.json", JSON_OBJECT, 0),
		                 "merges", read_lines(folder, "merges.txt"));
	if (class == CLASS_UNNAMED && !folder_holds(folder, "vocab.txt"))
		fail("%s: found no tokenizer.json, vocab.json or vocab.txt", folder);
	json_t *lines = read_lines(folder, "vocab.txt"), *vocabulary = json_object();

	for (size_t id = 0; id < json_array_size(lines); id++)
		json_object_set_new(vocabulary, json_span(json_array_get(lines, id)).data,
		                    json_integer((json_int_t)id));
	json_decref(lines);
	return json_pack("{s{so}}", "model", "vocab", vocabulary);
}

/* A token is its spelling, or an object with that as its content. */
static Span spelling_of(const json_t *token)
{
	return json_span(json_is_object(token) ? json_object_get(token, "content") : token);
}

/* tokenizer_config.json has the added tokens and the names of the special ones. Two other files had them before it. */
static void gather_added_tokens(SubwordFiles *f)
{
	const char *folder = f->config.folder, *key;
	json_t *decoder = json_config_at(f->config, "added_tokens_decoder"), *value, *added = json_array();

	json_array_extend(added, json_config_at(f->tokenizer, "added_tokens"));
	json_object_set_new(f->tokenizer.values, "added_tokens", added);
	if (decoder && !json_is_object(decoder))
		json_config_refuse(f->config, "added_tokens_decoder", ", only an object");
	json_object_foreach(decoder, key, value)
	{
		json_object_set_new(value, "id", json_loads(key, JSON_DECODE_ANY, NULL));
		json_array_append(added, value);
	}
	if (decoder)
		return;
	const JsonConfig names = json_config_open(folder, "special_tokens_map.json");
	const JsonConfig ids = json_config_open(folder, "added_tokens.json");

	json_object_update(f->config.values, names.values);
	json_object_foreach(ids.values, key, value)
		json_array_append_new(added, json_pack("{sO ss}", "id", value, "content", key));
	json_decref(names.values);
	json_decref(ids.values);
}

/* A generic class takes from tokenizer.json what BERT's takes from tokenizer_config.json. */
static void follow_generic_wordpiece(SubwordFiles *f)
{
	const JsonConfig t = f->tokenizer;
	json_t *config = f->config.values, *first, *last;

	if (json_unpack(t.values, "{s{s[{s{so}}{s{}}{s{so}}!]}}", "post_processor", "single", "SpecialToken", "id",
	                &first, "Sequence", "SpecialToken", "id", &last) != 0 &&
	    json_unpack(t.values, "{s{s[o]s[o]}}", "post_processor", "cls", &first, "sep", &last) != 0)
		json_config_refuse(t, "post_processor", ", only one token before a text and one after it");
	json_object_set(config, "cls_token", first);
	json_object_set(config, "sep_token", last);
	json_object_set(config, "unk_token", json_config_at(t, "model.unk_token"));
	json_object_del(config, "do_lower_case");
	json_object_del(config, "strip_accents");
	json_object_del(config, "tokenize_chinese_chars");
}

static void keep_only_flags(json_t *config)
{
	const char *key;
	json_t *value;
	void *next;

	json_object_foreach_safe(config, next, key, value) if (!json_is_boolean(value)) json_object_del(config, key);
}

SubwordFiles subword_files_open(const char *folder, FolderReading reading)
{
	if (access(folder, F_OK) != 0)
		fail_errno(folder);
	SubwordFiles f = {.tokenizer = json_config_open(folder, "tokenizer.json"),
	                  .config = json_config_open(folder, "tokenizer_config.json")};
	const bool has_merges = json_config_at(f.tokenizer, "model.merges");

	if (!f.config.values)
		f.config.values = json_object();
	if (reading == FOLDER_WHOLE) {
		f.model = json_config_open(folder, "config.json");
		f.generation = json_config_open(folder, "generation_config.json");
	} else {
		keep_only_flags(f.config.values);
	}
	const TokenizerClass class = class_of(&f);

	json_config_check(f.config, config_rules, ONLY_OURS);
	if (f.tokenizer.values)
		json_config_check(f.tokenizer, has_merges ? bpe_rules : wordpiece_rules, ONLY_OURS);
	else
		f.tokenizer.values = read_older_files(folder, class);
	if (reading == FOLDER_WHOLE)
		gather_added_tokens(&f);
	if (class == CLASS_GENERIC && !has_merges)
		follow_generic_wordpiece(&f);
	return f;
}

void subword_files_close(SubwordFiles *f)
{
	json_decref(f->tokenizer.values);
	json_decref(f->config.values);
	json_decref(f->model.values);
	json_decref(f->generation.values);
}

Span subword_files_token(const SubwordFiles *f, const char *key)
{
	return spelling_of(json_config_at(f->config, key));
}

/* Whether the value is that token, or a list or a table of tokens that has it. */
static bool has_token(json_t *value, Span spelling)
{
	bool found = span_equal(spelling_of(value), spelling);
	const char *key;
	json_t *item;

	for (size_t i = 0; i < json_array_size(value); i++)
		found |= span_equal(spelling_of(json_array_get(value, i)), spelling);
	json_object_foreach(value, key, item) found |= span_ends(span_of(key), "_token") && has_token(item, spelling);
	return found;
}

bool subword_files_call_special(const SubwordFiles *f, Span spelling)
{
	static const char *const by_default[] = {"<|endoftext|>", "[CLS]", "[SEP]", "[MASK]", "[UNK]", "[PAD]"};

	for (size_t i = 0; i < COUNT_OF(by_default); i++)
		if (span_equal(spelling, span_of(by_default[i])))
			return true;
	return has_token(f->config.values, spelling) ||
	       has_token(json_config_at(f->config, "additional_special_tokens"), spelling) ||
	       has_token(json_config_at(f->config, "extra_special_tokens"), spelling);
}
