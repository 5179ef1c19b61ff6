/* Builds a vocabulary from the tokenizer files of a Hugging Face folder. */
#include <limits.h>

#include "base/buffer.h"
#include "base/scan.h"
#include "token/subword.h"
#include "token/subword_files.h"

enum { GPT2_END_OF_TEXT = 50256 }; /* what transformers writes as bos_token_id and eos_token_id if it is told nothing */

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

/* Unigram's vocabulary is a list of [spelling, score], in the order of the ids. */
static void read_scored(SubwordVocab *p, const json_t *vocabulary, SpanList *spellings, const char *folder)
{
	if (json_array_size(vocabulary) > PIECES_MAX)
		fail("%s: more than %d pieces", folder, PIECES_MAX);
	for (size_t id = 0; id < json_array_size(vocabulary); id++) {
		const json_t *entry = json_array_get(vocabulary, id);
		const json_t *spelling = json_array_get(entry, 0), *score = json_array_get(entry, 1);

		if (!json_is_string(spelling) || !json_is_number(score))
			fail("%s: piece %zu is not a spelling and a score", folder, id);
		ARRAY_PUSH(*spellings, json_span(spelling));
		ARRAY_PUSH(p->scores, json_number_value(score));
	}
}

static void read_vocabulary(SubwordVocab *p, const SubwordFiles *f, const char *folder)
{
	const json_t *added = json_config_at(f->tokenizer, "added_tokens");
	json_t *vocabulary = json_config_at(f->tokenizer, "model.vocab"), *value;
	SpanList spellings = {0};
	const char *key;

	read_scored(p, vocabulary, &spellings, folder);
	json_object_foreach(vocabulary, key, value) place_spelling(&spellings, span_of(key), value, folder);
	for (size_t i = 0; (value = json_array_get(added, i)); i++) {
		const Span content = json_span(json_object_get(value, "content"));
		const int id = place_spelling(&spellings, content, json_object_get(value, "id"), folder);

		if (piece_list_has(&p->reserved, id))
			continue;
		if (!json_is_true(json_object_get(value, "special")) && !subword_files_call_special(f, content))
			fail("%s: the added token '%.*s' is not supported, only special ones", folder,
			     SPAN_SHOWN(content));
		ARRAY_PUSH(p->reserved, id);
	}
	for (size_t id = 0; id < spellings.count; id++)
		add_spelling(p, spellings.at[id], folder);
	while (p->kind == SUBWORD_UNIGRAM && p->scores.count < spellings.count)
		ARRAY_PUSH(p->scores, 0);
	free(spellings.at);
}

/* A merge is "left right" or ["left", "right"]. */
static void read_merges(SubwordVocab *p, const json_t *merges, const char *folder)
{
	for (size_t i = 0; i < json_array_size(merges); i++) {
		const json_t *merge = json_array_get(merges, i);
		Span left = json_span(json_array_get(merge, 0)), right = json_span(json_array_get(merge, 1));

		if (json_is_string(merge)) {
			right = json_span(merge);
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

/* As in transformers, tokenizer_config.json overrules the normalizer. */
static bool normalizer_flag(const SubwordFiles *f, const char *in_config, const char *in_tokenizer, bool otherwise)
{
	return json_config_flag(f->config, in_config, json_config_flag(f->tokenizer, in_tokenizer, otherwise));
}

static void read_settings(SubwordVocab *p, const SubwordFiles *f)
{
	const double max_length = json_number_value(json_config_at(f->config, "model_max_length"));

	p->kind = f->kind;
	p->adds_bos = f->adds_bos;
	p->adds_eos = f->adds_eos;
	p->max_length = max_length > 0 && max_length < INT_MAX ? (int)max_length : 0;
	p->lower_case = normalizer_flag(f, "do_lower_case", "normalizer.lowercase", true);
	p->strip_accents = normalizer_flag(f, "strip_accents", "normalizer.strip_accents", p->lower_case);
	p->cut_ideographs = normalizer_flag(f, "tokenize_chinese_chars", "normalizer.handle_chinese_chars", true);
	p->prefix_space = p->kind == SUBWORD_BPE && json_config_flag(f->config, "add_prefix_space", false);
	p->splits_digits = json_config_at(f->tokenizer, "pre_tokenizer.Digits");
	if (p->kind != SUBWORD_UNIGRAM)
		return;
	const char *charsmap = json_config_text(f->tokenizer, "normalizer.Precompiled.precompiled_charsmap");

	buffer_add(&p->encoded_charsmap, span_of(charsmap ? charsmap : ""));
	p->cleans_spaces = json_config_flag(f->config, "clean_up_tokenization_spaces", false);
}

/* The id of the token that the tokenizer has under this key, or -1 if it has none. */
static int named_id(const SubwordVocab *p, const SubwordFiles *f, const char *key)
{
	const Span spelling = subword_files_token(f, key);
	const int id = spelling.size ? subword_find(p, spelling) : -1;

	if (spelling.size && id < 0)
		fail("%s: the %s '%.*s' is not in the vocabulary", f->config.folder, key, SPAN_SHOWN(spelling));
	return id;
}

/* The model's id for this key, or the first of its list, whose others go to `more`. Failing that, the tokenizer's. */
static int model_id(const SubwordVocab *p, const SubwordFiles *f, const char *key, const char *token, PieceList *more)
{
	const JsonConfig s = json_config_at(f->generation, key) ? f->generation : f->model;
	const json_t *given = json_config_at(s, key);
	const size_t count = json_is_array(given) ? json_array_size(given) : given != NULL;
	int first = -1;

	if (!count || (json_number_value(given) == GPT2_END_OF_TEXT &&
	               (subword_count(p) <= GPT2_END_OF_TEXT || subword_files_token(f, token).size)))
		return named_id(p, f, token);
	for (size_t i = 0; i < count; i++) {
		const json_t *item = json_is_array(given) ? json_array_get(given, i) : given;
		const double id = json_is_number(item) ? json_number_value(item) : -1;

		if (id < 0 || id >= subword_count(p) || id != (int)id || (i && !more))
			json_config_refuse(s, key, ", only an id of the vocabulary");
		if (!i)
			first = (int)id;
		else if (id != first && !piece_list_has(more, (int)id))
			ARRAY_PUSH(*more, (int)id);
	}
	return first;
}

/* A token that the tokenizer puts beside a text overrules the model's. */
static SpecialIds bpe_special_ids(SubwordVocab *p, const SubwordFiles *f)
{
	return (SpecialIds){
		.bos = p->adds_bos ? named_id(p, f, "cls_token") : model_id(p, f, "bos_token_id", "bos_token", NULL),
		.eos = p->adds_eos ? named_id(p, f, "sep_token")
	                           : model_id(p, f, "eos_token_id", "eos_token", &p->more_eos),
		.mask = p->adds_bos && p->adds_eos ? subword_find(p, subword_files_token(f, "mask_token")) : -1,
		.unk = -1};
}

static SpecialIds special_ids_of(SubwordVocab *p, const SubwordFiles *f)
{
	enum { T5_UNK = 2 }; /* the only unk_id that is supported */

	if (p->kind == SUBWORD_BPE)
		return bpe_special_ids(p, f);
	if (p->kind == SUBWORD_UNIGRAM)
		return (SpecialIds){.bos = named_id(p, f, "pad_token"),
		                    .eos = named_id(p, f, "sep_token"),
		                    .mask = -1,
		                    .unk = subword_count(p) > T5_UNK ? T5_UNK : -1};
	return (SpecialIds){.bos = named_id(p, f, "cls_token"),
	                    .eos = named_id(p, f, "sep_token"),
	                    .mask = named_id(p, f, "mask_token"),
	                    .unk = named_id(p, f, "unk_token")};
}

SubwordVocab *subword_open_as(const char *folder, FolderReading reading)
{
	static const JsonRule drop_bytes[] = {
		{"model.unk_token", "[null]"}, {"model.byte_fallback", "[null, false]"}, {0}};
	SubwordFiles f = subword_files_open(folder, reading);
	SubwordVocab *p = NEW(SubwordVocab, 1);

	read_settings(p, &f);
	read_vocabulary(p, &f, folder);
	read_merges(p, json_config_at(f.tokenizer, "model.merges"), folder);
	p->special_ids = special_ids_of(p, &f);
	subword_index(p, folder);
	if (p->lacks_bytes)
		json_config_check(f.tokenizer, drop_bytes, " where a byte has no piece");
	subword_files_close(&f);
	return p;
}

SubwordVocab *subword_open(const char *folder)
{
	return subword_open_as(folder, FOLDER_WHOLE);
}
