#include "model/registry.h"

/* The first for a task is its default. */
static const Architecture *const architectures[] = {&canblwo_architecture,
                                                    &rnn_architecture,
                                                    &lstm_architecture,
                                                    &bilstm_architecture,
                                                    &bilstm_attention_architecture,
                                                    &bilm_architecture,
                                                    &seq2seq_architecture,
                                                    &extract_architecture,
                                                    &tagger_architecture,
                                                    &bert_architecture,
                                                    &roberta_architecture,
                                                    &distilbert_architecture,
                                                    &gpt2_architecture,
                                                    &llama_architecture,
                                                    &bart_architecture,
                                                    &t5_architecture,
                                                    NULL};

const Architecture *architecture_named(const char *name)
{
	const Architecture *const *a = architectures;

	while (*a && strcmp((*a)->name, name) != 0)
		a++;
	return *a;
}

const Architecture *architecture_for(Task task)
{
	const Architecture *const *a = architectures;

	while (*a && (*a)->task != task)
		a++;
	return *a;
}

const char *const *architecture_names(bool huggingface)
{
	static const char *names[2][COUNT_OF(architectures)];

	for (size_t i = 0, count = 0; architectures[i]; i++)
		if (huggingface == (architectures[i]->huggingface != NULL))
			names[huggingface][count++] = architectures[i]->name;
	return names[huggingface];
}

bool architecture_uses(const Architecture *a, size_t offset)
{
	bool optional = offset < offsetof(Recipe, training);

	for (const Architecture *const *other = architectures; *other; other++)
		optional |= settings_find((*other)->settings, offset) != NULL;
	return !optional || settings_find(a->settings, offset);
}

Recipe architecture_defaults(const Architecture *a, uint64_t tokens)
{
	Recipe r = recipe_base;

	settings_apply(a->settings, &r);
	for (const SizePreset *preset = a->presets; preset->settings && tokens >= preset->tokens; preset++)
		settings_apply(preset->settings, &r);
	return r;
}

Recipe architecture_paper(const Architecture *a)
{
	Recipe r = recipe_base;

	settings_apply(a->paper, &r);
	return r;
}
