/* punkt.h: Punkt sentence splitting (Kiss and Strunk, 2006), with the results of NLTK 3.10, mistakes included. */
#pragma once
#include "base/scan.h"

typedef struct Punkt Punkt;

/* Reads one language's folder of NLTK's punkt_tab, and exits if it cannot. A NULL folder gives NULL. */
Punkt *punkt_load(const char *folder);
void punkt_free(Punkt *p); /* NULL is allowed */

/* Appends the sentences of a text that has no white space at its ends. Most callers want sentences_split. */
void punkt_split(const Punkt *p, Span text, SpanList *sentences);
