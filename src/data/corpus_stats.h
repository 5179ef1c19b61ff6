/* corpus_stats.h: what a model takes from counting the input: its words, its labels and the habits of its targets. */
#pragma once
#include "data/corpus.h"

/* Adds the commonest words to the vocabulary, as far as its settings allow, and every label to the labels. */
void survey_words(const Corpus *c, Model *outline);
/* Each output's share of the targets, smoothed to be above 0. The caller frees it. */
double *survey_frequencies(const Corpus *c, const Model *m);
GenerationConfig survey_habits(Corpus *c, const Model *m);
