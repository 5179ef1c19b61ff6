/* sentence.h: the runs of words that no n-gram crosses. A tab or a sentence mark ends one, as a line's end does. */
#pragma once
#include "io/reader.h"
#include "token/vocab.h"

/* As reader_line, but a CR inside the line exits: it may be meant to end one, and neither ARPA nor TSV can hold it. */
bool sentence_read_line(Reader *in, Span *line);
/* Takes the next sentence of a line from `rest`, whose data becomes NULL after the last. A blank line is one. */
bool sentence_next(Span *rest, Span *sentence);
/* Appends the ids of a sentence's words, adding new ones to the vocabulary. */
void sentence_add_words(IdList *ids, Span sentence, Vocab *vocab);
/* The same for every sentence of a line, each between ID_BOS and ID_EOS. */
void sentence_add_line(IdList *text, Span line, Vocab *vocab);
