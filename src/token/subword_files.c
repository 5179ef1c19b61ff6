#include "token/subword_files.h"

#include <unistd.h>

#include "base/buffer.h"
#include "io/reader.h"
#include "token/subword_steps.h"

/* A generic class does what tokenizer.json says. Each of the others has steps and special tokens of its own. */
typedef enum { CLASS_UNNAMED, CLASS_GPT2, CLASS_ROBERTA, CLASS_BERT, CLASS_T5, CLASS_GENERIC } TokenizerClass;

static const JsonRule config_rules[] = {{"auto_map", "[null, {}]"}, {0}};

static SubwordKind kind_of(JsonConfig tokenizer)
{
	return json_config_at(tokenizer, "model.merges")                 ? SUBWORD_BPE
	       : json_is_array(json_config_at(tokenizer, "model.vocab")) ? SUBWORD_UNIGRAM
	                                                                 : SUBWORD_WORDPIECE;
}

/* Whether the class can be made from the folder's tokenizer.json, or from older files if there is none. */
static bool class_fits(TokenizerClass class, const SubwordFiles *f)
{
	if (!f->tokenizer.values)
		return class != CLASS_GENERIC && class != CLASS_T5;
	return class == CLASS_GENERIC || kind_of(f->tokenizer) == (class == CLASS_BERT ? SUBWORD_WORDPIECE
	                                                           : class == CLASS_T5 ? SUBWORD_UNIGRAM
	                                                                               : SUBWORD_BPE);
}

/* A folder that names no class has that of its model. */
static TokenizerClass class_of_model(const SubwordFiles *f)
{
	const Span type = json_span(json_config_at(f->model, "model_type"));
	const TokenizerClass class = span_is(type, "gpt2")                               ? CLASS_GPT2
	                             : span_is(type, "roberta") || span_is(type, "bart") ? CLASS_ROBERTA
	                             : span_is(type, "t5")                               ? CLASS_T5
	                                                                                 : CLASS_UNNAMED;
	const bool fits = f->tokenizer.values ? class_fits(class, f)
	                                      : class != CLASS_T5 && folder_holds(f->config.folder, "vocab.json");

	return fits ? class : CLASS_UNNAMED;
}

static TokenizerClass class_of(const SubwordFiles *f)
{
	static const struct {
		const char *name;
		TokenizerClass class;
	} known[] = {
		{"GPT2Tokenizer", CLASS_GPT2},          {"RobertaTokenizer", CLASS_ROBERTA},
		{"BartTokenizer", CLASS_ROBERTA},       {"BertTokenizer", CLASS_BERT},
		{"DistilBertTokenizer", CLASS_BERT},    {"ElectraTokenizer", CLASS_BERT},
		{"MobileBertTokenizer", CLASS_BERT},    {"T5Tokenizer", CLASS_T5},
		{"PreTrainedTokenizer", CLASS_GENERIC}, {"TokenizersBackend", CLASS_GENERIC},
	};
	const JsonConfig naming = json_config_at(f->config, "tokenizer_class") ? f->config : f->model;
	const char *name = json_config_text(naming, "tokenizer_class");

	if (!name)
		return class_of_model(f);
	const Span stem = {name, strlen(name) - (span_ends(span_of(name), "Fast") ? strlen("Fast") : 0)};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		if (!span_is(stem, known[i].name))
			continue;
		if (!class_fits(known[i].class, f))
			json_config_refuse(naming, "tokenizer_class", " without a tokenizer.json of its kind");
		return known[i].class;
	}
	json_config_refuse(naming, "tokenizer_class", SUBWORD_ONLY_OURS);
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
	if (class == CLASS_UNNAMED ? folder_holds(folder, "vocab.json") : class != CLASS_BERT)
		return json_pack("{s{soso}}", "model", "vocab", json_file_read(folder, "vocab.json", JSON_OBJECT, 0),
		                 "merges", read_lines(folder, "merges.txt"));
	if (class == CLASS_UNNAMED && !folder_holds(folder, "vocab.txt") && folder_holds(folder, "spiece.model"))
		fail("%s: spiece.model is not supported, only the tokenizer.json that transformers saves from it",
		     folder);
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

/* Makes these the tokens that go around a text. */
static void set_marks(SubwordFiles *f, TextMarks marks)
{
	f->adds_bos = marks.first;
	f->adds_eos = marks.last;
	json_object_set(f->config.values, "cls_token", marks.first ? marks.first : json_null());
	json_object_set(f->config.values, "sep_token", marks.last ? marks.last : json_null());
}

/* The token that the config has under this key, which is given the class's own if it has none. */
static json_t *token_or(SubwordFiles *f, const char *key, const char *usual)
{
	if (!json_config_at(f->config, key))
		json_object_set_new(f->config.values, key, json_string(usual));
	return json_config_at(f->config, key);
}

/* A generic class takes from tokenizer.json what BERT's takes from tokenizer_config.json. */
static void follow_generic_wordpiece(SubwordFiles *f)
{
	json_t *config = f->config.values;

	set_marks(f, subword_steps_marks(f->tokenizer));
	if (!f->adds_bos || !f->adds_eos)
		json_config_refuse(f->tokenizer, "post_processor", ", only one token before a text and one after it");
	json_object_set(config, "unk_token", json_config_at(f->tokenizer, "model.unk_token"));
	json_object_del(config, "do_lower_case");
	json_object_del(config, "strip_accents");
	json_object_del(config, "tokenize_chinese_chars");
}

/* RoBERTa's tokens are special even if no file lists them as added. */
static void follow_roberta(SubwordFiles *f)
{
	static const char *const tokens[][2] = {{"cls_token", "<s>"},
	                                        {"sep_token", "</s>"},
	                                        {"pad_token", "<pad>"},
	                                        {"unk_token", "<unk>"},
	                                        {"mask_token", "<mask>"}};

	f->adds_bos = f->adds_eos = true;
	for (size_t i = 0; i < COUNT_OF(tokens); i++) {
		const Span spelling = spelling_of(token_or(f, tokens[i][0], tokens[i][1]));
		json_t *id = json_object_get(json_config_at(f->tokenizer, "model.vocab"), spelling.data);

		if (id)
			json_array_append_new(json_config_at(f->tokenizer, "added_tokens"),
			                      json_pack("{sO ss}", "id", id, "content", spelling.data));
	}
}

/* With no tokenizer.json, two flags say what its post-processor would. */
static TextMarks marks_of_older_files(SubwordFiles *f)
{
	const bool first = json_config_flag(f->config, "add_bos_token", false);
	const bool last = json_config_flag(f->config, "add_eos_token", false);

	return (TextMarks){.first = first ? token_or(f, "bos_token", "<|endoftext|>") : NULL,
	                   .last = last ? token_or(f, "eos_token", "<|endoftext|>") : NULL};
}

static void follow_bpe(SubwordFiles *f, TokenizerClass class)
{
	json_t *spaced = json_config_at(f->tokenizer, "pre_tokenizer.ByteLevel.add_prefix_space");

	if (class == CLASS_ROBERTA)
		follow_roberta(f);
	else
		set_marks(f, json_config_at(f->tokenizer, "pre_tokenizer") ? subword_steps_marks(f->tokenizer)
		                                                           : marks_of_older_files(f));
	if (class == CLASS_GENERIC || (class == CLASS_UNNAMED && spaced))
		json_object_set(f->config.values, "add_prefix_space", spaced ? spaced : json_false());
}

/* T5's class splits at white space and ends a text with its eos_token. Any other file has to say so. */
static void follow_unigram(SubwordFiles *f, TokenizerClass class)
{
	static const JsonRule as_t5[] = {{"pre_tokenizer.WhitespaceSplit.type", "[\"WhitespaceSplit\"]"},
	                                 {"pre_tokenizer.Metaspace.prepend_scheme", "[null, \"always\"]"},
	                                 {"normalizer.Replace.content", "[null, \" \"]"},
	                                 {0}};

	if (class == CLASS_T5) {
		set_marks(f, (TextMarks){.last = token_or(f, "eos_token", "</s>")});
		return;
	}
	json_config_check(f->tokenizer, as_t5, " unless the tokenizer_class is T5Tokenizer");
	set_marks(f, subword_steps_marks(f->tokenizer));
	if (f->adds_bos || !f->adds_eos)
		json_config_refuse(f->tokenizer, "post_processor", ", only one token after a text");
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

	if (!f.config.values)
		f.config.values = json_object();
	if (reading == FOLDER_WHOLE) {
		f.model = json_config_open(folder, "config.json");
		f.generation = json_config_open(folder, "generation_config.json");
	} else {
		keep_only_flags(f.config.values);
	}
	const TokenizerClass class = class_of(&f);

	json_config_check(f.config, config_rules, SUBWORD_ONLY_OURS);
	if (f.tokenizer.values)
		subword_steps_check(f.tokenizer, kind_of(f.tokenizer));
	else
		f.tokenizer.values = read_older_files(folder, class);
	f.kind = kind_of(f.tokenizer);
	if (reading == FOLDER_AS_IN_0_1)
		return f;
	gather_added_tokens(&f);
	if (f.kind == SUBWORD_BPE)
		follow_bpe(&f, class);
	else if (f.kind == SUBWORD_UNIGRAM)
		follow_unigram(&f, class);
	else if (class == CLASS_GENERIC)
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
