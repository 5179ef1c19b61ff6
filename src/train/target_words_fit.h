/* target_words_fit.h: lists the words of the training targets, and finds which kinds of new word are copies. */
#pragma once
#include "data/corpus.h"
#include "model/target_words.h"

/* The source and the target must share their ids. The words of `old`, which may be NULL, are listed too. */
TargetWords *target_words_fit(Corpus *c, const Processor *processor, const TargetWords *old);
