/* repeats.h: the n-grams that a text has more than once, which is how a decoder's loop shows. */
#pragma once
#include "token/vocab.h"

enum { REPEAT_WINDOW = 512 }; /* two occurrences count as a repeat if they start at most this many tokens apart */

/* Lengths, in tokens, of a stretch that repeats an earlier one. "a b x a b" has {2, 0} and "a b a b a" has {3, 3}. */
typedef struct {
	int repeat; /* wherever the earlier one is */
	int run;    /* if no other token lies between the two, as in a tandem repeat */
} Repeats;

Repeats repeats_longest(const Id *ids, int count);

static inline Repeats repeats_max(Repeats a, Repeats b)
{
	return (Repeats){.repeat = MAX(a.repeat, b.repeat), .run = MAX(a.run, b.run)};
}
