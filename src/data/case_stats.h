/* case_stats.h: learning from pairs whose targets change the case of the words that they take from their sources. */
#pragma once
#include "data/corpus.h"

int case_stats_choose(Corpus *c); /* the setting `letter_case` that suits these pairs */
void case_stats_fold(Corpus *c);  /* moves each word's counts to its lower-case form */
/* Gives each word of the vocabulary that lacks one its usual spelling. */
void case_stats_spell(Corpus *c, const Vocab *words, Truecaser *t);
