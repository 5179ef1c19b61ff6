/* textrank.h: sentences ranked by their place in a graph of shared words (Mihalcea and Tarau, 2004). */
#pragma once
#include "model/embedder.h"
#include "text/sentences.h"

enum { TEXTRANK_MOST_SENTENCES = 10000 /* the graph has a weight for each pair */ };

typedef struct TextRank TextRank;

/* With an encoder, which is borrowed and pools, two sentences are joined by the cosine of their vectors instead. */
TextRank *textrank_new(const Embedder *encoder_or_null);
void textrank_score(TextRank *r, SpanList sentences, double *scores); /* they average about 1 */
void textrank_free(TextRank *r);
