/* Writes tokenizer.json and tokenizer_config.json. */
#include "io/json_file.h"
#include "token/subword.h"
#include "token/wordpiece.h"

static json_t *spelling_of(const SubwordVocab *p, int id)
{
	const Span spelling = subword_spelling(p, id);

	return json_stringn(spelling.data, spelling.size);
}

static json_t *vocabulary_of(const SubwordVocab *p)
{
	json_t *vocabulary = json_object();

	for (int id = 0; id < subword_count(p); id++) {
		const Span spelling = subword_spelling(p, id);

		json_object_setn_new(vocabulary, spelling.data, spelling.size, json_integer(id));
	}
	return vocabulary;
}

static json_t *added_tokens_of(const SubwordVocab *p)
{
	json_t *tokens = json_array();

	for (size_t i = 0; i < p->reserved.count; i++) {
		const int id = p->reserved.at[i];

		json_array_append_new(tokens, json_pack("{si so sb sb sb sb sb}", "id", id, "content",
		                                        spelling_of(p, id), "special", true, "single_word", false,
		                                        "lstrip", false, "rstrip", false, "normalized", false));
	}
	return tokens;
}

/* With this table, any added_tokens.json or special_tokens_map.json that is left in the folder is not read. */
static json_t *added_tokens_by_id(const SubwordVocab *p)
{
	json_t *tokens = added_tokens_of(p), *table = json_object();

	for (size_t i = 0; i < p->reserved.count; i++) {
		char *id = string_printf("%d", p->reserved.at[i]);

		json_object_del(json_array_get(tokens, i), "id");
		json_object_set(table, id, json_array_get(tokens, i));
		free(id);
	}
	json_decref(tokens);
	return table;
}

static json_t *describe_bpe(const SubwordVocab *p)
{
	json_t *merges = json_array();
	json_t *bytes = json_pack("{ss sb sb}", "type", "ByteLevel", "add_prefix_space", false, "trim_offsets", false);

	for (const PiecePair *pair = p->pairs.at; pair != p->pairs.at + p->pairs.count; pair++)
		json_array_append_new(merges,
		                      json_pack("[oo]", spelling_of(p, pair->left), spelling_of(p, pair->right)));
	return json_pack("{ss so sO sO so s{ss so so}}", "version", "1.0", "added_tokens", added_tokens_of(p),
	                 "pre_tokenizer", bytes, "post_processor", bytes, "decoder", bytes, "model", "type", "BPE",
	                 "vocab", vocabulary_of(p), "merges", merges);
}

static json_t *describe_wordpiece(const SubwordVocab *p)
{
	json_t *normalizer =
		json_pack("{ss sb sb sb sb}", "type", "BertNormalizer", "clean_text", true, "handle_chinese_chars",
	                  p->cut_ideographs, "strip_accents", p->strip_accents, "lowercase", p->lower_case);
	json_t *marks =
		json_pack("{ss s[oi] s[oi]}", "type", "BertProcessing", "sep", spelling_of(p, p->special_ids.eos),
	                  p->special_ids.eos, "cls", spelling_of(p, p->special_ids.bos), p->special_ids.bos);
	json_t *decoder = json_pack("{ss ss sb}", "type", "WordPiece", "prefix", WORDPIECE_PREFIX, "cleanup", true);
	json_t *model = json_pack("{ss so ss si so}", "type", "WordPiece", "unk_token",
	                          spelling_of(p, p->special_ids.unk), "continuing_subword_prefix", WORDPIECE_PREFIX,
	                          "max_input_chars_per_word", WORDPIECE_MAX_WORD, "vocab", vocabulary_of(p));

	return json_pack("{ss so so s{ss} so so so}", "version", "1.0", "added_tokens", added_tokens_of(p),
	                 "normalizer", normalizer, "pre_tokenizer", "type", "BertPreTokenizer", "post_processor", marks,
	                 "decoder", decoder, "model", model);
}

/* Naming a piece that text gives too would change how transformers cuts that text. */
static void name_token(json_t *config, const char *key, const SubwordVocab *p, int id)
{
	if (id >= 0 && p->special[id])
		json_object_set_new(config, key, spelling_of(p, id));
}

static json_t *config_of(const SubwordVocab *p)
{
	json_t *config =
		p->kind == SUBWORD_BPE
			? json_pack("{ss}", "tokenizer_class", "GPT2Tokenizer")
			: json_pack("{ss sb sb sb}", "tokenizer_class", "BertTokenizer", "do_lower_case", p->lower_case,
	                            "strip_accents", p->strip_accents, "tokenize_chinese_chars", p->cut_ideographs);

	name_token(config, p->kind == SUBWORD_BPE ? "bos_token" : "cls_token", p, p->special_ids.bos);
	name_token(config, p->kind == SUBWORD_BPE ? "eos_token" : "sep_token", p, p->special_ids.eos);
	name_token(config, "unk_token", p, p->kind == SUBWORD_BPE ? p->special_ids.eos : p->special_ids.unk);
	name_token(config, "mask_token", p, p->special_ids.mask);
	json_object_set_new(config, "added_tokens_decoder", added_tokens_by_id(p));
	if (p->max_length)
		json_object_set_new(config, "model_max_length", json_integer(p->max_length));
	return config;
}

void subword_export(const SubwordVocab *p, const char *folder)
{
	json_t *tokenizer = p->kind == SUBWORD_BPE ? describe_bpe(p) : describe_wordpiece(p), *config = config_of(p);

	json_file_write(tokenizer, folder, "tokenizer.json");
	json_file_write(config, folder, "tokenizer_config.json");
	json_decref(tokenizer);
	json_decref(config);
}
