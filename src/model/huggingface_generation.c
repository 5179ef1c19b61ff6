#include "model/huggingface_generation.h"

#include "io/json_config.h"

#define ADVICE " by gen: remove it to decode without it"

enum {
	UNSET_MAX_LENGTH = 20, /* transformers' default, which its older releases wrote into every file */
	UNSET_TOP_K = 50,
	SOURCE_RATIO = 2 /* without a limit of its own, a model may write this many tokens for each that it reads */
};

static const JsonRule unfollowed[] = {
	{"bad_words_ids", "[null, []]"},
	{"begin_suppress_tokens", "[null, []]"},
	{"constraints", "[null, []]"},
	{"dola_layers", "[null]"},
	{"encoder_no_repeat_ngram_size", "[null, 0]"},
	{"encoder_repetition_penalty", "[null, 1]"},
	{"exponential_decay_length_penalty", "[null]"},
	{"force_words_ids", "[null, []]"},
	{"forced_decoder_ids", "[null, []]"},
	{"guidance_scale", "[null, 1]"},
	{"max_time", "[null]"},
	{"num_beam_groups", "[null, 1]"},
	{"num_return_sequences", "[null, 1]"},
	{"penalty_alpha", "[null, 0]"},
	{"renormalize_logits", "[null, false]"},
	{"sequence_bias", "[null, [], {}]"},
	{"stop_strings", "[null, []]"},
	{"suppress_tokens", "[null, []]"},
	{"token_healing", "[null, false]"},
	{"watermarking_config", "[null]"},
	{0},
};

static const JsonRule unfollowed_in_sampling[] = {
	{"epsilon_cutoff", "[null, 0]"},
	{"eta_cutoff", "[null, 0]"},
	{"min_p", "[null, 0]"},
	{"num_beams", "[null, 1]"},
	{"top_h", "[null]"},
	{"typical_p", "[null, 1]"},
	{0},
};

static double real_at(JsonConfig s, const char *key, double low, double high, double otherwise)
{
	const json_t *value = json_config_at(s, key);
	const double number = json_number_value(value);

	if (value && (!json_is_number(value) || number < low || number > high))
		json_config_refuse(s, key, string_printf(", only a number from %.10g to %.10g", low, high));
	return value ? number : otherwise;
}

static int whole_at(JsonConfig s, const char *key, int low, int high, int otherwise)
{
	const double number = real_at(s, key, low, high, otherwise);

	if (number != (int)number)
		json_config_refuse(s, key, ", only a whole number");
	return (int)number;
}

/* The task's prefix, unless that is missing or blank. */
static const char *prefix_of(const json_t *task)
{
	const char *prefix = json_string_value(json_object_get(task, "prefix"));

	return prefix && prefix[strspn(prefix, " ")] ? prefix : NULL;
}

static JsonConfig open_settings(const char *folder, const char *pattern)
{
	const JsonConfig model = json_config_open(folder, "config.json");
	JsonConfig s = json_config_open(folder, "generation_config.json");
	const char *name;
	json_t *task;

	if (!s.values)
		s = (JsonConfig){.values = json_copy(model.values), .folder = folder, .file = model.file};
	json_object_foreach(json_config_at(model, "task_specific_params"), name, task)
	{
		const char *prefix = prefix_of(task);

		if (pattern && prefix && span_starts(span_of(pattern), prefix) &&
		    strcmp(pattern + strlen(prefix), "{}") == 0)
			json_object_update(s.values, task);
	}
	json_decref(model.values);
	return s;
}

static void read_search(JsonConfig s, GenerationConfig *g)
{
	const char *key = "early_stopping";

	g->beam = whole_at(s, "num_beams", 1, GENERATION_MAX_BEAM, 1);
	g->length_penalty = real_at(s, "length_penalty", 0, GENERATION_MAX_LENGTH_PENALTY, 1);
	g->no_repeat = whole_at(s, "no_repeat_ngram_size", 0, GENERATION_MAX_TOKENS, 0);
	g->folder.repetition_penalty = real_at(s, "repetition_penalty", 1, GENERATION_MAX_REPETITION_PENALTY, 0);
	g->folder.stopping = span_is(json_span(json_config_at(s, key)), "never") ? STOP_WHEN_CERTAIN
	                     : json_config_flag(s, key, false)                   ? STOP_WHEN_FULL
	                                                                         : STOP_WHEN_BEHIND;
	if (!json_config_flag(s, "do_sample", false))
		return;
	json_config_check(s, unfollowed_in_sampling, " with do_sample: remove one of the two");
	g->folder.temperature = real_at(s, "temperature", 0, 1000, 1);
	g->folder.top_k = whole_at(s, "top_k", 0, 1 << 24, UNSET_TOP_K);
	g->folder.top_p = real_at(s, "top_p", 0, 1, 1);
}

/* Our limits count the tokens of the text. Theirs count the forced ones too, and the older pair the first id as well.
 */
static void read_lengths(JsonConfig s, const Processor *p, GenerationConfig *g)
{
	FolderDecoding *f = &g->folder;
	const int forced = MAX(0, p->decoder_prompt.count - 1);
	const int min_new = whole_at(s, "min_new_tokens", 0, GENERATION_MAX_TOKENS, -1),
		  max_new = whole_at(s, "max_new_tokens", 1, GENERATION_MAX_TOKENS, 0);
	const int min_all = whole_at(s, "min_length", 0, GENERATION_MAX_TOKENS, 0),
		  max_all = whole_at(s, "max_length", 1, GENERATION_MAX_TOKENS, UNSET_MAX_LENGTH);

	f->min_tokens = MAX(0, (min_new >= 0 ? min_new : min_all - 1) - forced);
	f->min_counts_prompt = min_new < 0 && p->task != TASK_SEQ2SEQ;
	f->has_limit = max_new || max_all != UNSET_MAX_LENGTH;
	f->max_counts_prompt = f->has_limit && !max_new && p->task != TASK_SEQ2SEQ;
	if (f->has_limit)
		g->max_tokens = MAX(1, (max_new ? max_new : max_all - 1) - forced - f->forces_eos);
	else if (p->task == TASK_SEQ2SEQ)
		g->max_ratio = SOURCE_RATIO;
}

static void read_forced_ids(JsonConfig s, const Processor *p, FolderDecoding *f)
{
	const json_t *eos = json_config_at(s, "forced_eos_token_id");

	f->forces_eos = eos != NULL;
	if (eos && (!json_is_number(eos) || json_number_value(eos) != p->target_tokenizer->eos))
		json_config_refuse(s, "forced_eos_token_id", ", only the value of eos_token_id");
	if (p->task != TASK_SEQ2SEQ && json_config_at(s, "forced_bos_token_id"))
		json_config_refuse(s, "forced_bos_token_id", " without an encoder");
	if (p->task == TASK_SEQ2SEQ && json_array_size(json_config_at(s, "eos_token_id")) > 1)
		json_config_refuse(s, "eos_token_id", " with an encoder, only one id");
}

GenerationConfig huggingface_generation(const char *folder, const Processor *p, const char *pattern)
{
	const JsonConfig s = open_settings(folder, pattern);
	GenerationConfig g = {.folder.is_unrestricted = p->task == TASK_SEQ2SEQ};

	json_config_check(s, unfollowed, ADVICE);
	read_search(s, &g);
	read_forced_ids(s, p, &g.folder);
	read_lengths(s, p, &g);
	json_decref(s.values);
	return g;
}

TaskPrefixes task_prefixes_read(const char *folder)
{
	const JsonConfig model = json_config_open(folder, "config.json");
	TaskPrefixes prefixes = {0};
	const char *name;
	json_t *task;

	json_object_foreach(json_config_at(model, "task_specific_params"), name, task)
	{
		if (prefix_of(task))
			ARRAY_PUSH(prefixes, string_printf("%s", prefix_of(task)));
	}
	json_decref(model.values);
	return prefixes;
}

void task_prefixes_free(TaskPrefixes *prefixes)
{
	for (size_t i = 0; i < prefixes->count; i++)
		free(prefixes->at[i]);
	free(prefixes->at);
}
