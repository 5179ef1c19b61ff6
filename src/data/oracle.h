/* oracle.h: labels for sentence extraction, from reference summaries. */
#pragma once
#include "data/corpus.h"
#include "metric/pair.h"

Pair *oracle_pair(void);                                    /* working space for oracle_merit */
double oracle_merit(Pair *p, Span summary, Span reference); /* stemmed ROUGE-1 plus ROUGE-2, as F */

/* Replaces each record's target by a label for each sentence of its source, and returns the usual number of chosen
 * sentences. They are chosen one by one for as long as one raises the merit.
 */
int oracle_label(Corpus *c, const Vocab *labels);
