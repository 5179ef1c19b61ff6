/* finished.h: the best outputs of one beam that have ended, of which no two have the same text. */
#pragma once
#include "infer/decoding.h"
#include "metric/scorer.h"

typedef struct {
	Output output;
	double search_rank; /* which decides whether it is kept, */
	double rank;        /* and its place in the end */
	Buffer text;        /* what tells it from the others */
} FinishedOutput;

typedef struct {
	const Prompt *prompt;
	const Decoding *d;
	FinishedOutput *at; /* [beam + 1] by falling search_rank, and room for a newcomer */
	int count;
} Finished;

/* Sets the list to these ids and then `last`, unless that is ID_NONE. */
void set_ids(IdList *list, const Id *ids, size_t count, Id last);

Finished finished_new(const Prompt *prompt, const Decoding *d); /* borrows both */
/* Takes in at[count], whose output and ranks the caller has set. The worse of two with one text drops out, or else the
 * last of too many.
 */
void finished_add(Finished *f);
/* Replaces the ranks, which times `scale` are log-probabilities, by those of minimum_risk.h. */
void finished_rank_by_risk(Finished *f, Scorer *scorer, double scale);
void finished_close(Finished *f, Output *outputs, int wanted); /* hands over the best by rank, and frees the rest */
