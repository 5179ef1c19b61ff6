/* decoding.h: what a search is given, and what it gives back. */
#pragma once
#include "infer/logit_rules.h"
#include "infer/sampling.h"
#include "model/generation_config.h"

typedef struct {
	int beam, outputs; /* without sampling, outputs <= beam */
	double length_penalty;
	double coverage;  /* its weight: 0 without a beam, or if the predictor has no lexical model */
	int minimum_risk; /* if not 0, a beam's outputs are put in order by minimum_risk.h */
	BeamStopping stopping;
	bool forces_eos;   /* as in FolderDecoding */
	Sampling sampling; /* with a temperature above 0, beam is 1 */
	uint64_t seed;
} Decoding;

typedef struct {
	Sequence sequence; /* whose ids run up to `to` */
	PromptRules rules;
	int max_tokens; /* new ones */
	int forced;     /* the prompt's last ids that count in the length as if they had been written */
} Prompt;

typedef struct {
	IdList ids;             /* the prompt, then the new tokens; no eos */
	double log_probability; /* the model's own, of the new tokens and then of eos, unless the output was cut */
	bool cut;               /* by max_tokens */
} Output;
