/* evaluate.h: a model's exact loss on records of the corpus. */
#pragma once
#include "data/corpus.h"
#include "infer/score_batch.h"
#include "model/model.h"

typedef struct {
	Entries records;
	uint64_t most_tokens; /* if above 0, about this many are taken from records spread evenly among them */
	bool without_mix;
	bool by_word; /* a word that the model cuts into subwords counts once, and is right if all of them are */
	void (*visit)(void *context, Position at, TargetScore score); /* if not NULL, it sees each token's score */
	void *context;
	int part, parts; /* if there are parts, it takes every `parts`th record, from record `part` on */
} Evaluation;

LossStats evaluate(const Model *m, Corpus *c, Evaluation e); /* the unknown word is never right */
LossStats evaluate_held_out(const Model *m, Corpus *c);      /* with what spelling.h adds: the report's figures */
LossStats evaluate_held_out_part(const Model *m, Corpus *c, int part, int parts); /* they add up to that */
