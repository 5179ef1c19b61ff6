/* Let L[i][j] be the length for the first i words of the reference and the first j of the hypothesis. Column j is kept
 * as a bit for each i, set where L[i + 1][j] = L[i][j]. One addition, carried from block to block, gives the next.
 */
#include "metric/lcs.h"

/* Unless it is NULL, `columns` receives column j + 1 of block b at b * hyp.count + j. */
static inline size_t fill_table(Pair *p, WordIds ref, WordIds hyp, uint64_t *columns)
{
	const uint64_t *places = p->by_word.at;
	uint8_t *carries = pair_flags(p, hyp.count);
	size_t length = 0;

	for (size_t start = 0; start < ref.count; start += 64) {
		const WordIds block = words_block(ref, start);
		uint64_t level = UINT64_MAX;

		pair_set_places(p, block);
		for (size_t j = 0; j < hyp.count; j++) {
			const uint64_t matches = level & places[hyp.at[j]], partial = level + matches;
			const uint64_t sum = partial + carries[j];

			carries[j] = (partial < level) | (sum < partial);
			level = sum | (level - matches);
			if (columns)
				*columns++ = level;
		}
		pair_clear_places(p, block);
		length += (size_t)__builtin_popcountll(~level);
	}
	return length;
}

size_t lcs_length(Pair *p, WordIds ref, WordIds hyp)
{
	return fill_table(p, ref, hyp, NULL);
}

void lcs_trace(Pair *p, WordIds ref, WordIds hyp, bool *hits)
{
	ARRAY_RESERVE(p->bits, (ref.count + 63) / 64 * hyp.count);
	size_t left = fill_table(p, ref, hyp, p->bits.at);

	for (size_t i = ref.count - 1, j = hyp.count - 1; left > 0;) {
		const bool match = ref.at[i] == hyp.at[j], level = p->bits.at[i / 64 * hyp.count + j] >> i % 64 & 1;

		hits[i] |= match;
		left -= match;
		i -= match | level;
		j -= match | !level;
	}
}
