#include "ngram/repeats.h"

Repeats repeats_longest(const Id *ids, int count)
{
	Repeats longest = {0};

	for (int period = 1; period < count && period <= REPEAT_WINDOW; period++) {
		int most = 0;

		for (int i = period, length = 0; i < count; i++) {
			length = ids[i] == ids[i - period] ? length + 1 : 0;
			most = MAX(most, length);
		}
		longest = repeats_max(longest, (Repeats){.repeat = most, .run = most >= period ? most : 0});
	}
	return longest;
}
