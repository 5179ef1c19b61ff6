/* score_batch.h: a batch of texts that are already written, and the probability of each of their tokens. */
#pragma once
#include "data/example.h"
#include "infer/predictor.h"

typedef struct {
	float probability; /* above 0 */
	bool best;         /* the token was the model's first choice */
} TargetScore;

/* {0} is empty. To add a text, fill examples[count] and append its sequence, which is fed from its start. */
typedef struct {
	Example examples[MAX_BATCH_SEQUENCES];
	Sequence sequences[MAX_BATCH_SEQUENCES];
	int count;
	size_t tokens;
	ARRAY(TargetScore) scores; /* of the token after each asked position, sequence after sequence */
} ScoreBatch;

static inline void score_batch_clear(ScoreBatch *b)
{
	b->tokens = b->count = 0;
}

bool score_batch_is_full(const ScoreBatch *b, const Predictor *p);
void score_batch_add(ScoreBatch *b, Sequence s);
void score_batch_run(ScoreBatch *b, Predictor *p, bool rank); /* without `rank`, `best` may be left false */
void score_batch_free(ScoreBatch *b);
