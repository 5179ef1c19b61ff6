/* lexical_fit.h: learns a LexicalModel from the training pairs, by expectation maximisation. */
#pragma once
#include "data/corpus.h"
#include "model/lexical_model.h"

/* The source and the target must share their ids. Of a large corpus it reads an even sample. */
LexicalModel *lexical_fit(Corpus *c, const Processor *processor);
