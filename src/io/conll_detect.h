/* conll_detect.h: whether a file whose name does not say so has a word and its labels on each line. */
#pragma once
#include "io/reader.h"

typedef enum { CONLL_UNLIKE, CONLL_POSSIBLE, CONLL_WITH_COMMAS, CONLL_CERTAIN } ConllLikeness;

/* Judges the first lines, which stay unread. It waits for more than the first bytes only while every line has a label
 * such as O or B-PER, so that other text is answered as it comes. `header`: the first line names the columns.
 */
ConllLikeness conll_detect(Reader *in, bool header);
