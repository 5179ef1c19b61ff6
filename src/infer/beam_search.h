/* beam_search.h: continuing a batch of prompts, greedily, by beam search or by sampling.
 *
 * All three are one search. A beam of width k keeps the k best continuations going, and the k best that have ended,
 * which are ranked by score over length to the power of the length penalty. A score is a log-probability less the
 * penalties of logit_rules.h, plus any coverage. The search stops by a rule of BeamStopping, as transformers' does,
 * however many outputs are wanted. Greedy decoding is a beam of 1, and so is each sample.
 */
#pragma once
#include "infer/logit_rules.h"
#include "infer/predictor.h"
#include "infer/sampling.h"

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

/* Prompt i is record number `first_record` + i, which with the seed fixes its samples. Fills d->outputs outputs for
 * each prompt, best first; the caller frees their ids. No two outputs of a beam have the same text, unless there are
 * too few: the rest are then the bare prompt, with probability 0.
 */
void beam_search(Predictor *p, const Decoding *d, const Prompt *prompts, int count, uint64_t first_record,
                 Output *outputs);
