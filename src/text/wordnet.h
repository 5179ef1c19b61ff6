/* wordnet.h: synonyms from WordNet's database files, as NLTK finds them.
 *
 * The files are mapped and searched where they lie, so opening them costs next to nothing. A missing or damaged file
 * exits.
 */
#pragma once
#include "base/scan.h"

#define WORDNET_FOLDER "/usr/share/wordnet" /* where Debian's wordnet-base puts them */

typedef struct Wordnet Wordnet;

Wordnet *wordnet_open(const char *folder); /* borrowed until close */
Span wordnet_version(const Wordnet *w);    /* such as "3.0" */
/* Appends the names in every synset of a lower-case word and of its base forms, in any part of speech. They keep their
 * case, join their words with '_', may repeat, and are valid until close.
 */
void wordnet_synonyms(Wordnet *w, Span word, SpanList *names);
void wordnet_close(Wordnet *w);
