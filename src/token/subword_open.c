/* Reads the tokenizer files of a Hugging Face folder. */
#include <limits.h>
#include <unistd.h>

#include "base/scan.h"
#include "io/json_file.h"
#include "io/reader.h"
#include "token/subword.h"
#include "token/wordpiece.h"

static bool holds_file(const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	const bool found = access(path, F_OK) == 0;

	free(path);
	return found;
}

/* Numbers are read as reals, since transformers writes "no limit" as an integer of 31 digits. */
static json_t *read_json(const char *folder, const char *name)
{
	return json_file_read(folder, name, JSON_DECODE_INT_AS_REAL);
}

static json_t *read_lines(const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	Reader *in = reader_open_file(path);
	json_t *lines = json_array();

	for (Span line; reader_line(in, &line);)
		json_array_append_new(lines, json_stringn_nocheck(line.data, line.size));
	reader_close(in);
	free(path);
	return lines;
}

/* Empty if the value is no string. */
static Span text_of(const json_t *value)
{
	return json_is_string(value) ? (Span){json_string_value(value), json_string_length(value)} : span_of("");
}

/* The value at a path of keys, such as "model.type"; NULL if it is missing or null. */
static json_t *value_at(json_t *value, const char *path)
{
	for (Span rest = span_of(path), key; span_field(&rest, '.', &key);)
		value = json_object_getn(value, key.data, key.size);
	return json_is_null(value) ? NULL : value;
}

static bool flag_at(json_t *value, const char *path, bool otherwise)
{
	value = value_at(value, path);
	return json_is_boolean(value) ? json_is_true(value) : otherwise;
}

/* A setting of which only some values are supported. */
typedef struct {
	const char *path;
	const char *allowed; /* a JSON array; null stands for a missing value too */
} Rule;

static void check_rules(json_t *settings, const Rule *rules, const char *folder, const char *file)
{
	for (const Rule *rule = rules; rule->path; rule++) {
		json_t *allowed = json_loads(rule->allowed, JSON_DECODE_INT_AS_REAL, NULL);
		json_t *found = value_at(settings, rule->path);
		const json_t *value = found ? found : json_null();
		size_t i = 0;

		while (i < json_array_size(allowed) && !json_equal(json_array_get(allowed, i), value))
			i++;
		if (i == json_array_size(allowed)) {
			const char *shown = json_dumps(value, JSON_ENCODE_ANY);

			fail("%s/%s: %s %.*s is not supported, only GPT-2's and BERT's tokenizers", folder, file,
			     rule->path, SPAN_SHOWN(span_of(shown ? shown : "")));
		}
		json_decref(allowed);
	}
}

static const Rule bpe_rules[] = {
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

static const Rule wordpiece_rules[] = {
	{"model.type", "[null, \"WordPiece\"]"},     {"normalizer.type", "[\"BertNormalizer\"]"},
	{"normalizer.clean_text", "[true]"},         {"pre_tokenizer.type", "[\"BertPreTokenizer\"]"},
	{"model.unk_token", "[\"[UNK]\"]"},          {"model.continuing_subword_prefix", "[\"##\"]"},
	{"model.max_input_chars_per_word", "[100]"}, {0},
};

static const Rule config_rules[] = {{"add_prefix_space", "[null, false]"}, {0}};

/* Without tokenizer.json, only the class tells how text is cut. */
static const Rule class_rules[] = {
	{"tokenizer_class",
         "[null, \"GPT2Tokenizer\", \"GPT2TokenizerFast\", \"BertTokenizer\", \"BertTokenizerFast\"]"},
	{0},
};

static int place_spelling(SpanList *spellings, Span spelling, const json_t *number, const char *folder)
{
	const double id = json_is_number(number) ? json_number_value(number) : -1;

	if (id < 0 || id >= PIECES_MAX || id != (int)id)
		fail("%s: the piece '%.*s' has no valid id", folder, SPAN_SHOWN(spelling));
	while (spellings->count <= (size_t)id)
		ARRAY_PUSH(*spellings, (Span){0});
	Span *place = &spellings->at[(size_t)id];

	if (place->data && !span_equal(*place, spelling))
		fail("%s: two pieces have the id %d", folder, (int)id);
	*place = spelling;
	return (int)id;
}

/* An id that nothing spells, as after a repeated line of vocab.txt, gets a spelling that no text gives. */
static void add_spelling(SubwordVocab *p, Span spelling, const char *folder)
{
	const uint32_t id = table_size(&p->spellings);
	char *gap = spelling.data ? NULL : string_printf("[gap %u]", id);

	if (table_add(&p->spellings, gap ? span_of(gap) : spelling) != id)
		fail("%s: the piece '%.*s' has two ids", folder, SPAN_SHOWN(gap ? span_of(gap) : spelling));
	free(gap);
}

static void read_vocabulary(SubwordVocab *p, json_t *vocabulary, const json_t *added, const char *folder)
{
	SpanList spellings = {0};
	const char *key;
	json_t *value;

	json_object_foreach(vocabulary, key, value) place_spelling(&spellings, span_of(key), value, folder);
	for (size_t i = 0; (value = json_array_get(added, i)); i++) {
		const Span content = text_of(value_at(value, "content"));

		if (!flag_at(value, "special", false))
			fail("%s: the added token '%.*s' is not supported, only special ones", folder,
			     SPAN_SHOWN(content));
		ARRAY_PUSH(p->reserved, place_spelling(&spellings, content, value_at(value, "id"), folder));
	}
	for (size_t id = 0; id < spellings.count; id++)
		add_spelling(p, spellings.at[id], folder);
	free(spellings.at);
}

/* A merge is "left right" or ["left", "right"]. */
static void read_merges(SubwordVocab *p, const json_t *merges, const char *folder)
{
	for (size_t i = 0; i < json_array_size(merges); i++) {
		const json_t *merge = json_array_get(merges, i);
		Span left = text_of(json_array_get(merge, 0)), right = text_of(json_array_get(merge, 1));

		if (json_is_string(merge)) {
			right = text_of(merge);
			if (span_starts(right, "#version") || !right.size)
				continue;
			span_field(&right, ' ', &left);
		}
		const PiecePair pair = {subword_find(p, left), subword_find(p, right)};

		if (pair.left < 0 || pair.right < 0)
			fail("%s: merge %zu is not two pieces of the vocabulary", folder, p->pairs.count + 1);
		ARRAY_PUSH(p->pairs, pair);
	}
}

static json_t *read_tokenizer(const char *folder)
{
	json_t *tokenizer = read_json(folder, "tokenizer.json");

	check_rules(tokenizer, value_at(tokenizer, "model.merges") ? bpe_rules : wordpiece_rules, folder,
	            "tokenizer.json");
	return tokenizer;
}

/* The part of a tokenizer.json that the files which came before it hold. */
static json_t *read_older_files(const char *folder)
{
	if (holds_file(folder, "added_tokens.json"))
		fail("%s: added_tokens.json is supported only beside a tokenizer.json", folder);
	if (holds_file(folder, "vocab.json"))
		return json_pack("{s{soso}}", "model", "vocab", read_json(folder, "vocab.json"), "merges",
		                 read_lines(folder, "merges.txt"));
	if (!holds_file(folder, "vocab.txt"))
		fail("%s: found no tokenizer.json, vocab.json or vocab.txt", folder);
	json_t *lines = read_lines(folder, "vocab.txt"), *vocabulary = json_object();

	for (size_t id = 0; id < json_array_size(lines); id++)
		json_object_set_new(vocabulary, text_of(json_array_get(lines, id)).data, json_integer((json_int_t)id));
	json_decref(lines);
	return json_pack("{s{so}}", "model", "vocab", vocabulary);
}

/* As in transformers, tokenizer_config.json overrules the normalizer. */
static void read_settings(SubwordVocab *p, json_t *tokenizer, json_t *config)
{
	const double max_length = json_number_value(value_at(config, "model_max_length"));

	p->kind = value_at(tokenizer, "model.merges") ? SUBWORD_BPE : SUBWORD_WORDPIECE;
	p->max_length = max_length > 0 && max_length < INT_MAX ? (int)max_length : 0;
	p->lower_case = flag_at(config, "do_lower_case", flag_at(tokenizer, "normalizer.lowercase", true));
	p->strip_accents =
		flag_at(config, "strip_accents", flag_at(tokenizer, "normalizer.strip_accents", p->lower_case));
	p->cut_ideographs =
		flag_at(config, "tokenize_chinese_chars", flag_at(tokenizer, "normalizer.handle_chinese_chars", true));
}

SubwordVocab *subword_open(const char *folder)
{
	const char *config_file = "tokenizer_config.json";

	if (access(folder, F_OK) != 0)
		fail_errno(folder);
	const bool is_whole = holds_file(folder, "tokenizer.json");
	json_t *config = holds_file(folder, config_file) ? read_json(folder, config_file) : NULL;

	check_rules(config, config_rules, folder, config_file);
	if (!is_whole)
		check_rules(config, class_rules, folder, config_file);
	json_t *tokenizer = is_whole ? read_tokenizer(folder) : read_older_files(folder);
	SubwordVocab *p = NEW(SubwordVocab, 1);

	read_settings(p, tokenizer, config);
	read_vocabulary(p, value_at(tokenizer, "model.vocab"), value_at(tokenizer, "added_tokens"), folder);
	read_merges(p, value_at(tokenizer, "model.merges"), folder);
	json_decref(tokenizer);
	json_decref(config);
	subword_index(p, folder);
	return p;
}
