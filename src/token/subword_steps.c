#include "token/subword_steps.h"

static const JsonRule bpe_rules[] = {
	{"model.type", "[null, \"BPE\"]"},
	{"normalizer.type", "[null]"},
	{"pre_tokenizer.Digits.individual_digits", "[null, true]"},
	{"pre_tokenizer.ByteLevel.type", "[\"ByteLevel\"]"},
	{"pre_tokenizer.ByteLevel.use_regex", "[null, true]"},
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

/* Strip and this Replace are other ways to write what WhitespaceSplit does. */
static const JsonRule unigram_rules[] = {
	{"model.type", "[null, \"Unigram\"]"},
	{"model.unk_id", "[2]"},
	{"model.byte_fallback", "[null, false]"},
	{"normalizer.Replace.pattern", "[null, {\"Regex\": \" {2,}\"}]"},
	{"normalizer.Replace.content", "[null, \" \", \"▁\"]"},
	{"pre_tokenizer.Metaspace.replacement", "[\"▁\"]"},
	{"pre_tokenizer.Metaspace.add_prefix_space", "[null, true]"},
	{"pre_tokenizer.Metaspace.prepend_scheme", "[null, \"always\", \"first\"]"},
	{"pre_tokenizer.Metaspace.split", "[null, true]"},
	{0},
};

/* Makes the part an object of its steps by type. They must be among `types`, and in that order. `list` is the key
 * under which a Sequence has them.
 */
static void name_steps(JsonConfig t, const char *part, const char *list, const char *const *types)
{
	json_t *whole = json_config_at(t, part);

	if (!whole)
		return;
	const bool is_sequence = span_is(json_span(json_object_get(whole, "type")), "Sequence");
	json_t *steps = json_object(), *step = is_sequence ? json_array_get(json_object_get(whole, list), 0) : whole;

	for (size_t i = 1; step; step = is_sequence ? json_array_get(json_object_get(whole, list), i++) : NULL) {
		while (*types && !span_is(json_span(json_object_get(step, "type")), *types))
			types++;
		if (!*types) {
			json_object_set(t.values, part, step);
			json_config_refuse(t, string_printf("%s.type", part), SUBWORD_ONLY_OURS);
		}
		json_object_set(steps, *types++, step);
	}
	json_object_set_new(t.values, part, steps);
}

#define TYPES(...) ((const char *const[]){__VA_ARGS__, NULL})

void subword_steps_check(JsonConfig tokenizer, SubwordKind kind)
{
	static const JsonRule *const rules[] = {
		[SUBWORD_BPE] = bpe_rules, [SUBWORD_WORDPIECE] = wordpiece_rules, [SUBWORD_UNIGRAM] = unigram_rules};

	if (kind == SUBWORD_BPE)
		name_steps(tokenizer, "pre_tokenizer", "pretokenizers", TYPES("Digits", "ByteLevel"));
	if (kind == SUBWORD_UNIGRAM) {
		name_steps(tokenizer, "normalizer", "normalizers", TYPES("Precompiled", "Strip", "Replace"));
		name_steps(tokenizer, "pre_tokenizer", "pretokenizers", TYPES("WhitespaceSplit", "Metaspace"));
	}
	json_config_check(tokenizer, rules[kind], SUBWORD_ONLY_OURS);
}

/* The spelling of the template's item at `*at`, which moves past it, if that is a special token. */
static json_t *take_mark(const json_t *items, size_t *at)
{
	json_t *spelling = json_object_get(json_object_get(json_array_get(items, *at), "SpecialToken"), "id");

	*at += spelling != NULL;
	return spelling;
}

TextMarks subword_steps_marks(JsonConfig tokenizer)
{
	static const char template[] = "post_processor.TemplateProcessing.single";
	TextMarks marks = {0};
	size_t at = 0;

	name_steps(tokenizer, "post_processor", "processors",
	           TYPES("ByteLevel", "BertProcessing", "RobertaProcessing", "TemplateProcessing"));
	const json_t *items = json_config_at(tokenizer, template);
	const json_t *bert = json_config_at(tokenizer, "post_processor.BertProcessing");
	const json_t *pair = bert ? bert : json_config_at(tokenizer, "post_processor.RobertaProcessing");

	if (pair && items)
		json_config_refuse(tokenizer, "post_processor", ", only one step that adds tokens");
	if (!items)
		return (TextMarks){.first = json_array_get(json_object_get(pair, "cls"), 0),
		                   .last = json_array_get(json_object_get(pair, "sep"), 0)};
	marks.first = take_mark(items, &at);
	const bool has_text = json_object_get(json_array_get(items, at++), "Sequence");

	marks.last = take_mark(items, &at);
	if (!has_text || at != json_array_size(items))
		json_config_refuse(tokenizer, template, ", only a text with at most one token on each side");
	return marks;
}
