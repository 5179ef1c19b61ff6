#include "layer/copy_alignment.h"

#include "kernel/rows.h"

/* A sequence's state is the offset after the latest place, then whether each word of the source has been written. */
enum { ONWARD, WRITTEN };

static int move_on(const Sequence *s, Id word, float *state)
{
	const int onward = (int)state[ONWARD], end = s->source_length - 1;
	int place = end;

	for (int j = 0; j < end; j++)
		if (s->source[j] == word) {
			state[WRITTEN + j] = 1;
			if (place == end || (place < onward && j >= onward))
				place = j;
		}
	if (place < end)
		state[ONWARD] = (float)(place + 1);
	return place;
}

static int feature_of(const Sequence *s, Id word, const float *state, int j)
{
	static const int farthest[COVERAGE_FEATURES / 2 - 2] = {-5, -1, 0, 1, 4, 9}; /* of each band but the last */
	const int distance = j - (int)state[ONWARD];
	int band = 1;

	for (size_t i = 0; i < COUNT_OF(farthest); i++)
		band += distance > farthest[i];
	return 2 * (j && s->source[j - 1] == word ? 0 : band) + (int)state[WRITTEN + j];
}

CopyAlignment copy_align(const Batch *b, CacheSlot slot)
{
	int widest = 1;

	for (int i = 0; i < b->count; i++)
		widest = MAX(widest, b->sequences[i].source_length);
	int *places = TAPE_NEW(b->tape, int, b->rows);
	int *features = TAPE_NEW(b->tape, int, (size_t)b->rows *(size_t)widest), *next = features;

	for (int i = 0; i < b->count; i++) {
		const Sequence *s = &b->sequences[i];
		const Mat state = tape_mat(b->tape, 1, WRITTEN + s->source_length);

		state_read(b, slot, i, state);
		for (int position = s->origin; position < 0; position++) /* a piece of a long target catches up */
			move_on(s, s->ids[position], state.data);
		for (int row = b->spans[i].from; row < b->spans[i].to; row++) {
			places[row] = move_on(s, b->ids[row], state.data);
			for (int j = 0; j < widest; j++)
				*next++ = j < s->source_length
				                  ? row * COVERAGE_FEATURES + feature_of(s, b->ids[row], state.data, j)
				                  : NO_ROW;
		}
		state_write(b, slot, i, state);
	}
	return (CopyAlignment){.places = places, .coverage_features = features, .widest = widest};
}
