/* Let D[i][j] be the distance between the first i words of the reference and the first j of the hypothesis. Neighbours
 * differ by at most 1, so a block of column j is two masks: where D rises from row to row, and where it falls. The step
 * along a block's last row is handed to the block below.
 */
#include "metric/edit_distance.h"

/* Bits of a step from one column to the next. 0 is a rise, as in row 0. */
enum { NO_RISE = 1, FALL = 2 };

size_t edit_distance(Pair *p, WordIds ref, WordIds hyp)
{
	const uint64_t *places = p->by_word.at;
	uint8_t *steps = pair_flags(p, hyp.count);
	size_t distance = hyp.count; /* of the last column, down to the blocks so far */

	for (size_t start = 0; start < ref.count; start += 64) {
		const WordIds block = words_block(ref, start);
		const uint64_t rows = UINT64_MAX >> (64 - block.count);
		uint64_t rises = UINT64_MAX, falls = 0;

		pair_set_places(p, block);
		for (size_t j = 0; j < hyp.count; j++) {
			const uint64_t fall = steps[j] / FALL, no_rise = steps[j] & NO_RISE,
				       matches = places[hyp.at[j]] | fall;
			const uint64_t as_diagonal = (((matches & rises) + rises) ^ rises) | matches | falls;
			const uint64_t row_no_rises = ~falls & (as_diagonal | rises), row_falls = rises & as_diagonal;
			const uint64_t no_rises_above = row_no_rises * 2 + no_rise, falls_above = row_falls * 2 + fall;

			steps[j] = (uint8_t)((row_no_rises >> 63) * NO_RISE + (row_falls >> 63) * FALL);
			rises = falls_above | (~as_diagonal & no_rises_above);
			falls = as_diagonal & ~no_rises_above;
		}
		pair_clear_places(p, block);
		distance = distance + (size_t)__builtin_popcountll(rises & rows) -
		           (size_t)__builtin_popcountll(falls & rows);
	}
	return distance;
}
