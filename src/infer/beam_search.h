/* beam_search.h: continuing a batch of prompts, greedily, by beam search or by sampling.
 *
 * All three are one search. A beam of width k keeps the k most probable continuations going. Those that end
 * are ranked by log-probability over length to the power of the length penalty, and the search stops once the best one
 * still going ranks below them all. Greedy decoding is a beam of 1, and so is each sample.
 */
#pragma once
#include "infer/sampling.h"
#include "model/model.h"

typedef struct {
	int beam, outputs; /* without sampling, outputs <= beam */
	double length_penalty;
	Sampling sampling; /* with a temperature above 0, beam is 1 */
	int min_tokens, max_tokens;
	int no_repeat; /* no n-gram of this length may occur twice; 0 for no such rule */
	bool allow_unknown;
	uint64_t seed;
} Decoding;

typedef struct {
	IdList ids;             /* the prompt, then the new words; no ID_EOS */
	double log_probability; /* of the new words, and of the end if the model chose it */
	bool ended;
} Output;

/* A prompt's item, moved on to positions from..to of ids that continue it. */
static inline Sequence item_continued(Sequence prompt, const Id *ids, int from, int to, int asked, Cache *state)
{
	prompt.ids = ids;
	prompt.from = from;
	prompt.to = to;
	prompt.asked = asked;
	prompt.state = state;
	return prompt;
}

/* A prompt's ids run up to `to`. Prompt i is record number `first_record` + i, which with the seed fixes its samples.
 * Fills d->outputs outputs for each prompt, best first; the caller frees their ids.
 */
void decode(const Model *m, Tape *t, const Decoding *d, const Sequence *prompts, int count, uint64_t first_record,
            Output *outputs);
