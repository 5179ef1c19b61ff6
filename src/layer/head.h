/* head.h: from features to the loss and to the next word's distribution.
 *
 *   network(w) = s softmax(x W' + b)[w] + the pointer's weight on the places that hold w
 *   p(w)       = (1 - share) network(w) + share ngrams(w)
 *
 * where s is the weight that the pointer leaves to the softmax, 1 without a pointer. Training fits the network alone;
 * the n-grams' share is fitted afterwards on held-out text.
 */
#pragma once
#include "model/model.h"

/* A position whose next word is wanted. */
typedef struct {
	const Sequence *item;
	int position;
	int row; /* of the pass */
} Position;

typedef struct {
	double loss; /* summed, in nats */
	double right, count;
} LossStats;

static inline void loss_stats_add(LossStats *sum, LossStats more)
{
	*sum = (LossStats){sum->loss + more.loss, sum->right + more.right, sum->count + more.count};
}

static inline double loss_stats_mean(LossStats t)
{
	return t.loss / t.count;
}

/* The words that a sampled softmax runs over. It holds every target of the batch. */
typedef struct {
	int count;
	const int *words;
	float *log_weights; /* [count] of how many words each stands for */
	const int *place;   /* by id: where a word is in the list */
} Shortlist;

void head_build(Model *m);
void head_narrow(Model *m); /* readies a fixed model's output layer for integers, where they need it */
Features head_prepare(const Model *m, Batch *p, Features body); /* the head's work that needs the pass */

int head_questions(const Batch *p, const Position **questions); /* in order of item and position */
double head_weight(const Model *m, const Sequence *items,
                   int count); /* that makes the loss of a step on these a mean */
/* Scores the word after each asked position, and starts the gradient of `weight` times the summed loss. `shortlist` may
 * be NULL. */
LossStats head_loss(const Model *m, const Batch *p, Features f, const Shortlist *shortlist, double weight);

/* The number of ids that an item's distribution covers: the vocabulary, and its source's unknown words. */
int head_outcomes(const Model *m, const Sequence *item);
/* A distribution for each question, in the tape's arena; columns past an item's outcomes are 0. */
Mat head_distributions(const Model *m, Tape *t, Features f, const Position *questions, int count);
/* The words, one for each place, that this question's attention or pointer sees in `range`. */
const Id *head_seen_words(Position q, Interval range);
