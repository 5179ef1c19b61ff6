#include "layer/copy_alignment.h"

#include "kernel/rows.h"

/* An item's notes: the offset after the latest place, then whether each word of the source has been written. */
enum { ONWARD, WRITTEN };

static int move_on(const Sequence *item, Id word, float *notes)
{
	const int onward = (int)notes[ONWARD], end = item->source_length - 1;
	int place = end;

	for (int j = 0; j < end; j++)
		if (item->source[j] == word) {
			notes[WRITTEN + j] = 1;
			if (place == end || (place < onward && j >= onward))
				place = j;
		}
	if (place < end)
		notes[ONWARD] = (float)(place + 1);
	return place;
}

static int cue_of(const Sequence *item, Id word, const float *notes, int j)
{
	static const int farthest[COVERAGE_FEATURES / 2 - 2] = {-5, -1, 0, 1, 4, 9}; /* of each band but the last */
	const int distance = j - (int)notes[ONWARD];
	int band = 1;

	for (size_t i = 0; i < COUNT_OF(farthest); i++)
		band += distance > farthest[i];
	return 2 * (j && item->source[j - 1] == word ? 0 : band) + (int)notes[WRITTEN + j];
}

CopyAlignment copy_align(Batch *p)
{
	int *sizes = TAPE_NEW(p->tape, int, p->count), widest = 1;

	for (int i = 0; i < p->count; i++) {
		sizes[i] = WRITTEN + p->items[i].source_length;
		widest = MAX(widest, p->items[i].source_length);
	}
	float *const *notes = pass_notes(p, sizes);
	int *places = TAPE_NEW(p->tape, int, p->rows),
	    *coverage = TAPE_NEW(p->tape, int, (size_t)p->rows *(size_t)widest);

	for (int row = 0, *cue = coverage; row < p->rows; row++) {
		const int i = p->sequence[row];
		const Sequence *item = &p->items[i];

		places[row] = move_on(item, p->ids[row], notes[i]);
		for (int j = 0; j < widest; j++)
			*cue++ = j < item->source_length
			                 ? row * COVERAGE_FEATURES + cue_of(item, p->ids[row], notes[i], j)
			                 : NO_ROW;
	}
	return (CopyAlignment){places, coverage, widest};
}
