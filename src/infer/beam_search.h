/* beam_search.h: continuing a batch of prompts, greedily, by beam search or by sampling.
 *
 * All three are one search. A beam of width k keeps the k most probable continuations going. Those that end
 * are ranked by log-probability over length to the power of the length penalty, and the search stops once the best one
 * still going ranks below them all. Greedy decoding is a beam of 1, and so is each sample.
 */
#pragma once
#include "infer/predictor.h"
#include "infer/sampling.h"

typedef struct {
	int beam, outputs; /* without sampling, outputs <= beam */
	double length_penalty;
	Sampling sampling; /* with a temperature above 0, beam is 1 */
	int no_repeat;     /* no n-gram of this length may occur twice; 0 for no such rule */
	bool allow_unknown;
	uint64_t seed;
} Decoding;

typedef struct {
	Sequence sequence;          /* whose ids run up to `to` */
	int min_tokens, max_tokens; /* new ones */
} Prompt;

typedef struct {
	IdList ids;             /* the prompt, then the new tokens; no eos */
	double log_probability; /* of the new tokens, and of the end if the model chose it */
	bool ended;
} Output;

/* Prompt i is record number `first_record` + i, which with the seed fixes its samples. Fills d->outputs outputs for
 * each prompt, best first; the caller frees their ids.
 */
void beam_search(Predictor *p, const Decoding *d, const Prompt *prompts, int count, uint64_t first_record,
                 Output *outputs);
