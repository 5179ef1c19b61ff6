/* predictor.h: a model's distributions over the next word, in memory that does not grow with a text's length. */
#pragma once
#include "layer/head.h"

enum { PREDICT_ITEMS = 128 };

/* A good number of items to hand over at once. A transformer's states are large, and fewer keep its products busy. */
static inline int predict_items(const Model *m)
{
	return m->pretrained ? PREDICT_ITEMS * 3 / 8 : PREDICT_ITEMS;
}

typedef struct {
	int item; /* its index in the caller's list */
	Position question;
	const Features *features;
	float *p; /* [outcomes], the receiver's to change */
	int outcomes;
} Distribution;

typedef void Receiver(void *context, const Distribution *prediction);

/* Feeds each item's positions from..to, which moves its state on, and hands over the prediction at each asked one.
 * Predictions come on several threads at once, in no order, unless `in_order`.
 */
void predict(const Model *m, Tape *t, const Sequence *items, int count, Receiver *receive, void *context,
             bool in_order);
