/* word_vectors.h: static vectors from the text formats of GloVe, word2vec and fastText, and word2vec's binary one.
 *
 * A line is a word and its numbers, split by spaces or tabs. All but GloVe's begin with a line that gives the counts of
 * words and of numbers. A word that is listed again keeps its first vector. Words that are not UTF-8 are skipped, and
 * counted in a warning.
 */
#pragma once
#include "io/reader.h"
#include "token/vocab.h"

typedef struct {
	Vocab vocab;
	int width;
	ARRAY(float) values; /* a row for each id; the markers' are zero */
} WordVectors;

WordVectors word_vectors_read(Reader *in); /* a damaged or empty file exits */
void word_vectors_free(WordVectors *v);
