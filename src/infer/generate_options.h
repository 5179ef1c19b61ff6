/* generate_options.h: the settings of a run of the generator, from the user's choices and the model's defaults. */
#pragma once
#include "infer/beam_search.h"
#include "infer/summarise.h"
#include "model/huggingface_generation.h"

typedef struct {
	Decoding decoding;
	GenerationConfig config;
	int min_tokens;
	double loop_penalty, novel_penalty;
	const char *source_template; /* or NULL for the model's own, if it has one */
	TaskPrefixes prefixes;       /* each of which, at the start of a long text, goes before all its parts */
	int context;                 /* the ids that a pretrained model may read at once, or 0 for its own limit */
	SummaryOptions summary;
	bool allow_unknown, no_prompt, log_probabilities, verbatim;
	const char *attention_path; /* or NULL */
} GenerateOptions;

/* The settings that the user chose. {0} leaves them all to the model. */
typedef struct {
	bool beam, temperature, length_penalty, coverage, minimum_risk, min_tokens, max_tokens, no_repeat,
		repetition_penalty, loop_penalty, novel_penalty;
} GivenOptions;

GenerateOptions generate_options_start(void); /* before any is given */
/* Fills in what the user left open. p is NULL for a baseline. Options that do not suit the model exit. */
void generate_options_complete(GenerateOptions *o, GivenOptions given, const Predictor *p);
