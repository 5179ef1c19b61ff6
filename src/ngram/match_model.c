#include "ngram/match_model.h"

#include <math.h>

#define MATCH_FACTOR 6.f  /* by which each token of matching context multiplies a vote */
#define DISTANCE 2.f      /* in tokens: a vote this far from the pointer counts half */
#define MEMORY 0.97f      /* the share of a score that is left after a token */
#define TRUST 0.3f        /* the pointer's share in the mix by which its savings are reckoned */
#define SHARPNESS 0.5f    /* a pointer's votes are multiplied by e to this times its score */
#define LEAST_SHARE 1e-3f /* of the best pointer's factor, below which one does not vote */
#define SURE_JUMP 0.1f    /* a pointer jumps to a place that had this share of its votes, or beat the other model */
#define START_SCORE 0.5f  /* for each token of the match that starts a pointer */

enum { REACH = 48, WINDOW = 2 * REACH + 1, LONGEST_COUNTED = 4, LONGEST_START = 16, STARTS_TRIED = 8 };
enum { FIRST_STARTING_CACHE = 1 /* one token is too short a match */ };

_Static_assert(MOST_VOTES / WINDOW >= MATCH_POINTERS, "every place in reach can vote");

/* Fills the weight of each place from REACH before the pointer on, and returns their sum. */
static float weigh_window(const History *h, size_t pointer, float *weights)
{
	float total = 0;

	for (int i = 0; i < WINDOW; i++) {
		const size_t place = pointer - REACH + (size_t)i;

		weights[i] = history_at(h, place) == ID_BOS ? 0 : DISTANCE / (DISTANCE + (float)abs(i - REACH));
		for (int length = weights[i] > 0 ? history_match(h, place, LONGEST_COUNTED) : 0; length; length--)
			weights[i] *= MATCH_FACTOR;
		total += weights[i];
	}
	return total;
}

void match_model_votes(const MatchModel *m, const History *h, Votes *v)
{
	float best = -INFINITY, weights[WINDOW];

	v->count = 0;
	for (const MatchPointer *p = m->pointers; p < m->pointers + MATCH_POINTERS; p++)
		best = p->place ? MAX(best, p->score) : best;
	for (const MatchPointer *p = m->pointers; p < m->pointers + MATCH_POINTERS; p++) {
		const float share = p->place ? expf(SHARPNESS * (p->score - best)) : 0;

		if (share < LEAST_SHARE || weigh_window(h, p->place, weights) == 0)
			continue;
		for (int i = 0; i < WINDOW; i++)
			if (weights[i] > 0)
				votes_add(v, history_at(h, p->place - REACH + (size_t)i), share * weights[i]);
	}
	v->evidence = v->count ? asinhf(best / 2) : 0;
}

void match_model_follow(MatchModel *m, const History *h, Id id, float probability)
{
	float weights[WINDOW];

	for (MatchPointer *p = m->pointers; p < m->pointers + MATCH_POINTERS; p++) {
		if (!p->place)
			continue;
		const float total = weigh_window(h, p->place, weights);
		float right = 0;
		int best = -1;

		if (total == 0) {
			*p = (MatchPointer){0};
			continue;
		}
		for (int i = 0; i < WINDOW; i++)
			if (history_at(h, p->place - REACH + (size_t)i) == id) {
				right += weights[i];
				best = best < 0 || weights[i] > weights[best] ? i : best;
			}
		const bool jumps = best >= 0 && weights[best] / total > MIN(probability, SURE_JUMP);

		p->score = MEMORY * p->score + logf(1 - TRUST + TRUST * right / total / MAX(probability, 1e-6f));
		p->place += (size_t)(jumps ? best - REACH + 1 : 1);
	}
}

/* The pointer that a new one at this place would have to beat: one that has the place in reach, or else the worst. */
static MatchPointer *rival_at(MatchModel *m, size_t place)
{
	MatchPointer *worst = m->pointers;

	for (MatchPointer *p = m->pointers; p < m->pointers + MATCH_POINTERS; p++) {
		if (p->place && place + REACH / 2 - p->place <= REACH)
			return p;
		if (worst->place && (!p->place || p->score < worst->score))
			worst = p;
	}
	return worst;
}

void match_model_seek(MatchModel *m, const History *h)
{
	for (int cache = FIRST_STARTING_CACHE; cache < HISTORY_CACHES; cache++) {
		size_t places[STARTS_TRIED];
		const int count = history_places(h, cache, places, STARTS_TRIED);

		for (int i = 0; i < count; i++) {
			const float score =
				START_SCORE * (float)history_match(h, places[i], LONGEST_START) - logf((float)count);
			MatchPointer *rival = rival_at(m, places[i]);

			if (!rival->place || rival->score < score)
				*rival = (MatchPointer){.place = places[i], .score = score};
		}
	}
}
