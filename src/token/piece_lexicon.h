/* piece_lexicon.h: a set of words, each as its pieces, for finding how a word that has begun may go on. {0} is empty.
 */
#pragma once
#include "token/vocab.h"

typedef struct {
	IdList ids;    /* each word's pieces, then ID_EOS */
	IdList starts; /* of each word in `ids` */
} PieceLexicon;

void piece_lexicon_add(PieceLexicon *l, const Id *pieces, size_t count);
void piece_lexicon_add_all(PieceLexicon *l, const PieceLexicon *other);
void piece_lexicon_finish(PieceLexicon *l); /* sorts the words and drops repeats, which the functions below need */
/* Whether a word starts with these pieces or, if `whole`, has no more. */
bool piece_lexicon_has(const PieceLexicon *l, const Id *pieces, size_t count, bool whole);
/* Appends, once each, the pieces that follow these in some word, and ID_EOS if they are a word themselves. */
void piece_lexicon_successors(const PieceLexicon *l, const Id *pieces, size_t count, IdList *successors);
void piece_lexicon_store(const PieceLexicon *l, FrameWriter *w, const char *name);
PieceLexicon piece_lexicon_load(const Frame *f, const char *name,
                                Id vocab_size); /* empty if the frame has none; a damaged one exits */
void piece_lexicon_free(PieceLexicon *l);
