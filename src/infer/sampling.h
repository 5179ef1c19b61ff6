/* sampling.h: picking next words from one distribution. */
#pragma once
#include "base/random.h"
#include "token/vocab.h"

typedef struct {
	Id id;
	float probability; /* the model's own, whatever shaped the choice */
} TokenChoice;

typedef struct {
	double temperature; /* 0 takes the most probable word */
	int top_k;          /* 0 for all */
	double top_p;       /* the fewest words that hold this much are kept, and at least one */
} Sampling;

/* The `most` most probable words, best first and the lower id first among equals. Returns how many have p > 0. */
int top_k(const float *p, int outcomes, int most, TokenChoice *choices);
/* Draws one word, after temperature, then top-k, then top-p. Returns 0 if no word has p > 0, else 1. */
int sample_token(const float *p, int outcomes, Sampling s, Random *random, TokenChoice *choice);
