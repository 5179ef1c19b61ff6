/* greedy_rouge.h: the extractive oracle, which takes sentences one by one while that raises ROUGE-1 plus ROUGE-2.
 *
 * The summary is the chosen sentences in their own order, so bigrams cross their joins. Counts are kept from one choice
 * to the next, and a choice costs one pass over the document.
 */
#pragma once
#include "metric/pair.h"

/* Sets chosen[i] for each of the `count` sentences of `document`, and returns how many it chose. Sentence i ends before
 * word ends[i], and may be empty. Of sentences with equal gains it takes the first.
 */
size_t greedy_rouge(WordIds document, const size_t *ends, size_t count, WordIds reference, bool *chosen);
