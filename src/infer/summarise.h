/* summarise.h: choosing a text's sentences, by their place, by TextRank or by an extract model.
 *
 * A text with sentence marks is cut at them, any other as tok would. Sentences are returned as written, in their order.
 */
#pragma once
#include "infer/predictor.h"
#include "model/embedder.h"

typedef enum { RANK_LEAD, RANK_TEXTRANK, RANK_MODEL } Ranking;

/* One of the three lengths is set, unless scores are wanted. */
typedef struct {
	Ranking ranking;
	int sentences, words;
	double ratio;            /* of the sentences */
	int no_repeat;           /* as in rank_sentences */
	bool scores;             /* write each sentence's score instead */
	const Embedder *encoder; /* for TextRank, as in textrank_new */
} SummaryOptions;

typedef struct Summariser Summariser;

static inline bool summarises(const Predictor *p) /* NULL stands for lead and textrank */
{
	return !p || p->processor->task == TASK_EXTRACT;
}

Summariser *summariser_new(Predictor *p, SummaryOptions options, bool verbatim); /* p is for RANK_MODEL */
/* Appends the summary. Returns NULL, or what is wrong with the text. */
const char *summarise(Summariser *s, Span text, Buffer *out);
void summariser_free(Summariser *s);
