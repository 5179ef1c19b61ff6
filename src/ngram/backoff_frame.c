/* A Backoff as tensors: for each order N, ngram.N.word, .probability, .weight and .first are the arrays of its Level.
 */
#include <float.h>

#include "ngram/backoff.h"
#include "ngram/trie.h"

typedef struct {
	char text[32];
} Name;

static Name name_of(int n, const char *array)
{
	Name name;

	snprintf(name.text, sizeof name.text, "ngram.%d.%s", n, array);
	return name;
}

void backoff_store(const Backoff *b, FrameWriter *w)
{
	for (int n = 1; n <= b->order; n++) {
		const Level *level = &b->level[n];

		frame_put(w, name_of(n, "word").text, FRAME_VECTOR(FRAME_U32, level->word, level->count));
		frame_put(w, name_of(n, "probability").text, FRAME_VECTOR(FRAME_F32, level->probability, level->count));
		if (n == b->order)
			break;
		frame_put(w, name_of(n, "weight").text, FRAME_VECTOR(FRAME_F32, level->weight, level->count));
		frame_put(w, name_of(n, "first").text, FRAME_VECTOR(FRAME_U32, level->first, level->count + 1));
	}
}

static void require(const Frame *f, Name name, bool valid)
{
	if (!valid)
		frame_fail(f, "the tensor %s is damaged", name.text);
}

static float *load_floats(const Frame *f, Name name, size_t count, float highest)
{
	float *values = frame_copy(f, name.text, FRAME_F32, count);
	int valid = 1;

	for (size_t i = 0; i < count; i++)
		valid &= (values[i] >= 0) & (values[i] <= highest);
	require(f, name, valid);
	return values;
}

static Id *load_words(const Frame *f, Name name, size_t count, Id vocab_size)
{
	Id *words = frame_copy(f, name.text, FRAME_U32, count), highest = 0;

	for (size_t i = 0; i < count; i++)
		highest = MAX(highest, words[i]);
	require(f, name, highest < vocab_size);
	return words;
}

static uint32_t *load_starts(const Frame *f, Name name, size_t count)
{
	uint32_t *first = frame_copy(f, name.text, FRAME_U32, count + 1);
	int valid = first[0] == 0;

	for (size_t i = 0; i < count; i++)
		valid &= first[i] <= first[i + 1];
	require(f, name, valid);
	return first;
}

Backoff *backoff_load(const Frame *f, Id vocab_size)
{
	if (!frame_has(f, name_of(1, "word").text))
		return NULL;
	Backoff *b = NEW(Backoff, 1);

	for (size_t count = vocab_size;;) {
		const int n = ++b->order;
		Level *level = &b->level[n];

		level->count = count;
		level->word = load_words(f, name_of(n, "word"), count, vocab_size);
		level->probability = load_floats(f, name_of(n, "probability"), count, 1);
		if (!frame_has(f, name_of(n, "first").text))
			return b;
		require(f, name_of(n, "first"), n < NGRAM_MAX_ORDER);
		level->weight = load_floats(f, name_of(n, "weight"), count, FLT_MAX);
		level->first = load_starts(f, name_of(n, "first"), count);
		count = level->first[count];
	}
}
