/* match_model.h: predicts a text that repeats an earlier passage, word for word or loosely, as a second draft does.
 *
 * It follows a few pointers into the history. A pointer starts where the latest tokens occurred before, and survives
 * insertions, deletions and changes of order, because all the places around it vote.
 */
#pragma once
#include "ngram/history.h"

enum { MATCH_POINTERS = 8 };

typedef struct {
	size_t place; /* of the token that it expects next; 0 if it is not in use */
	float score;  /* the nats that it has lately saved */
} MatchPointer;

/* {0} has no pointers. */
typedef struct {
	MatchPointer pointers[MATCH_POINTERS];
} MatchModel;

void match_model_votes(const MatchModel *m, const History *h, Votes *v);
/* Moves the pointers past the next token, before the history gets it. `probability` is what another model gave it. */
void match_model_follow(MatchModel *m, const History *h, Id id, float probability);
void match_model_seek(MatchModel *m, const History *h); /* starts new pointers, once the history has the token */
