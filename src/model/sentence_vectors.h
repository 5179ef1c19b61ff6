/* sentence_vectors.h: one vector for a text, as sentence-transformers' `encode` gives it. */
#pragma once
#include "model/sentence_modules.h"

/* A row for each sequence of the batch, made from its words. Adds to `truncated` the texts that were too long. */
Mat sentence_vectors(const SentenceModules *m, const Network *n, const Batch *b, size_t *truncated);
