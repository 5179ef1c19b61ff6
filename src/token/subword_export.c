/* Writes tokenizer.json and tokenizer_config.json. */
#include "io/json_file.h"
#include "token/subword.h"
#include "token/unigram.h"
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

/* Appends a token to a template, and enters it in the table of the template's tokens. */
static void add_mark(json_t *items, json_t *tokens, const SubwordVocab *p, int id)
{
	json_t *spelling = spelling_of(p, id);

	json_array_append_new(items, json_pack("{s{sO si}}", "SpecialToken", "id", spelling, "type_id", 0));
	json_object_set_new(tokens, json_string_value(spelling),
	                    json_pack("{sO s[i] s[O]}", "id", spelling, "ids", id, "tokens", spelling));
	json_decref(spelling);
}

/* The post-processor, which puts bos and eos around each text as the tokenizer does. */
static json_t *template_of(const SubwordVocab *p)
{
	json_t *single = json_array(), *pair = json_array(), *tokens = json_object();

	for (const char *text = "AAB"; *text; text++) {
		json_t *items = json_array_size(single) ? pair : single;

		if (p->adds_bos)
			add_mark(items, tokens, p, p->special_ids.bos);
		json_array_append_new(items, json_pack("{s{ss# si}}", "Sequence", "id", text, 1, "type_id", 0));
		if (p->adds_eos)
			add_mark(items, tokens, p, p->special_ids.eos);
	}
	return json_pack("{ss so so so}", "type", "TemplateProcessing", "single", single, "pair", pair,
	                 "special_tokens", tokens);
}

static json_t *describe_bpe(const SubwordVocab *p)
{
	json_t *merges = json_array();
	json_t *bytes = json_pack("{ss sb sb}", "type", "ByteLevel", "add_prefix_space", p->prefix_space,
	                          "trim_offsets", false);
	json_t *cutter = p->splits_digits ? json_pack("{ss s[{ss sb} O]}", "type", "Sequence", "pretokenizers", "type",
	                                              "Digits", "individual_digits", true, bytes)
	                                  : json_incref(bytes);
	json_t *marks = p->adds_bos || p->adds_eos ? template_of(p) : json_incref(bytes);

	for (const PiecePair *pair = p->pairs.at; pair != p->pairs.at + p->pairs.count; pair++)
		json_array_append_new(merges,
		                      json_pack("[oo]", spelling_of(p, pair->left), spelling_of(p, pair->right)));
	return json_pack("{ss so so so so s{ss so so}}", "version", "1.0", "added_tokens", added_tokens_of(p),
	                 "pre_tokenizer", cutter, "post_processor", marks, "decoder", bytes, "model", "type", "BPE",
	                 "vocab", vocabulary_of(p), "merges", merges);
}

static json_t *describe_unigram(const SubwordVocab *p)
{
	const Span charsmap = buffer_span(&p->encoded_charsmap);
	json_t *normalizer = charsmap.size ? json_pack("{ss ss%}", "type", "Precompiled", "precompiled_charsmap",
	                                               charsmap.data, charsmap.size)
	                                   : json_null();
	json_t *spaces = json_pack("{ss ss ss sb}", "type", "Metaspace", "replacement", UNIGRAM_SPACE, "prepend_scheme",
	                           "always", "split", true);
	json_t *cutter =
		json_pack("{ss s[{ss} O]}", "type", "Sequence", "pretokenizers", "type", "WhitespaceSplit", spaces);
	json_t *vocabulary = json_array();

	for (int id = 0; id < subword_count(p); id++)
		json_array_append_new(vocabulary, json_pack("[of]", spelling_of(p, id), p->scores.at[id]));
	return json_pack("{ss so so so so so s{ss si so}}", "version", "1.0", "added_tokens", added_tokens_of(p),
	                 "normalizer", normalizer, "pre_tokenizer", cutter, "post_processor", template_of(p), "decoder",
	                 spaces, "model", "type", "Unigram", "unk_id", p->special_ids.unk, "vocab", vocabulary);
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

/* GPT-2's class and RoBERTa's would leave out the step that splits digits. */
static json_t *configure_bpe(const SubwordVocab *p)
{
	const bool as_roberta = p->adds_bos && p->adds_eos && !p->splits_digits;
	const char *class = as_roberta         ? "RobertaTokenizer"
	                    : p->splits_digits ? "PreTrainedTokenizerFast"
	                                       : "GPT2Tokenizer";
	json_t *config = json_pack("{ss sb}", "tokenizer_class", class, "add_prefix_space", p->prefix_space);

	name_token(config, "bos_token", p, p->special_ids.bos);
	name_token(config, "eos_token", p, p->special_ids.eos);
	name_token(config, as_roberta ? "sep_token" : "unk_token", p, p->special_ids.eos);
	if (as_roberta)
		name_token(config, "cls_token", p, p->special_ids.bos);
	return config;
}

static json_t *configure_wordpiece(const SubwordVocab *p)
{
	json_t *config = json_pack("{ss sb sb sb}", "tokenizer_class", "BertTokenizer", "do_lower_case", p->lower_case,
	                           "strip_accents", p->strip_accents, "tokenize_chinese_chars", p->cut_ideographs);

	name_token(config, "cls_token", p, p->special_ids.bos);
	name_token(config, "sep_token", p, p->special_ids.eos);
	return config;
}

/* T5's class adds a hundred sentinels unless it is told how many there are. */
static json_t *configure_unigram(const SubwordVocab *p)
{
	int sentinels = 0;

	for (size_t i = 0; i < p->reserved.count; i++)
		sentinels += span_starts(subword_spelling(p, p->reserved.at[i]), "<extra_id_");
	json_t *config = json_pack("{ss si sb}", "tokenizer_class", "T5Tokenizer", "extra_ids", sentinels,
	                           "clean_up_tokenization_spaces", false);

	name_token(config, "pad_token", p, p->special_ids.bos);
	name_token(config, "eos_token", p, p->special_ids.eos);
	return config;
}

void subword_export(const SubwordVocab *p, const char *folder)
{
	static const struct {
		json_t *(*describe)(const SubwordVocab *p);  /* tokenizer.json */
		json_t *(*configure)(const SubwordVocab *p); /* the class's own part of tokenizer_config.json */
	} kinds[] = {
		[SUBWORD_BPE] = {.describe = describe_bpe, .configure = configure_bpe},
		[SUBWORD_WORDPIECE] = {.describe = describe_wordpiece, .configure = configure_wordpiece},
		[SUBWORD_UNIGRAM] = {.describe = describe_unigram, .configure = configure_unigram},
	};
	json_t *tokenizer = kinds[p->kind].describe(p), *config = kinds[p->kind].configure(p);

	name_token(config, "unk_token", p, p->special_ids.unk);
	name_token(config, "mask_token", p, p->special_ids.mask);
	json_object_set_new(config, "added_tokens_decoder", added_tokens_by_id(p));
	if (p->max_length)
		json_object_set_new(config, "model_max_length", json_integer(p->max_length));
	json_file_write(tokenizer, folder, "tokenizer.json");
	json_file_write(config, folder, "tokenizer_config.json");
	json_decref(tokenizer);
	json_decref(config);
}
