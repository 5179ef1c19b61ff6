#include "infer/score_batch.h"

#include <float.h>

#include "kernel/softmax.h"

enum { BATCH_TOKENS = 1 << 14, SOURCE_WEIGHT = 2 /* a source is read whole, and a target a slice at a time */ };

bool score_batch_is_full(const ScoreBatch *b, const Predictor *p)
{
	return b->count >= p->batch_size || b->tokens >= BATCH_TOKENS;
}

void score_batch_add(ScoreBatch *b, Sequence s)
{
	b->sequences[b->count++] = s;
	b->tokens += (size_t)s.to + SOURCE_WEIGHT * (size_t)s.source_length;
}

static float above_zero(float probability)
{
	return probability < FLT_MIN ? FLT_MIN : probability; /* NaN stays */
}

/* Where a sequence's scores go. */
typedef struct {
	TargetScore *scores;
	int asked; /* the position of the first */
} Destination;

static void keep_score(void *destinations, const Distribution *d)
{
	const Destination *to = (const Destination *)destinations + d->sequence;
	const Id target = position_target(d->position);

	to->scores[d->position.index - to->asked] = (TargetScore){.probability = above_zero(d->p[target]),
	                                                          .best = row_best(d->p, d->outcomes) == (int)target};
}

void score_batch_run(ScoreBatch *b, Predictor *p, bool rank)
{
	Destination destinations[MAX_BATCH_SEQUENCES];

	ARRAY_RESERVE(b->scores, b->tokens);
	TargetScore *next = b->scores.at;

	if (p->probability && !rank) {
		for (const Sequence *s = b->sequences; s < b->sequences + b->count; s++)
			for (int index = s->asked; index < s->to; index++)
				*next++ = (TargetScore){.probability = above_zero(p->probability(
								p, (Position){.sequence = s, .index = index}))};
		return;
	}
	for (int i = 0; i < b->count; i++) {
		b->sequences[i].cache = predictor_start(p);
		destinations[i] = (Destination){.scores = next, .asked = b->sequences[i].asked};
		next += b->sequences[i].to - b->sequences[i].asked;
	}
	p->step(p, b->sequences, b->count, (Receiver){.receive = keep_score, .context = destinations});
	for (int i = 0; i < b->count; i++)
		predictor_end(p, b->sequences[i].cache);
}

void score_batch_free(ScoreBatch *b)
{
	for (int i = 0; i < MAX_BATCH_SEQUENCES; i++)
		example_free(&b->examples[i]);
	free(b->scores.at);
}
