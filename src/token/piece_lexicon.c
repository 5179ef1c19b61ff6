/* In sorted order, the words that share their first pieces are neighbours, so the list serves as a trie. */
#include "token/piece_lexicon.h"

static const Id *word_at(const PieceLexicon *l, size_t number)
{
	return l->ids.at + l->starts.at[number];
}

void piece_lexicon_add(PieceLexicon *l, const Id *pieces, size_t count)
{
	ARRAY_PUSH(l->starts, (Id)l->ids.count);
	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(l->ids, pieces[i]);
	ARRAY_PUSH(l->ids, ID_EOS);
}

static void add_ended(PieceLexicon *l, const Id *word)
{
	size_t count = 0;

	while (word[count] != ID_EOS)
		count++;
	piece_lexicon_add(l, word, count);
}

void piece_lexicon_add_all(PieceLexicon *l, const PieceLexicon *other)
{
	for (size_t i = 0; i < other->starts.count; i++)
		add_ended(l, word_at(other, i));
}

static int compare_words(const Id *a, const Id *b)
{
	for (; *a == *b && *a != ID_EOS; a++)
		b++;
	return (*a > *b) - (*a < *b);
}

static int by_pieces(const void *a, const void *b, void *ids)
{
	return compare_words((const Id *)ids + *(const Id *)a, (const Id *)ids + *(const Id *)b);
}

void piece_lexicon_finish(PieceLexicon *l)
{
	PieceLexicon sorted = {0};

	if (l->starts.count)
		qsort_r(l->starts.at, l->starts.count, sizeof *l->starts.at, by_pieces, l->ids.at);
	for (size_t i = 0; i < l->starts.count; i++)
		if (!i || compare_words(word_at(l, i - 1), word_at(l, i)) != 0)
			add_ended(&sorted, word_at(l, i));
	piece_lexicon_free(l);
	*l = sorted;
}

/* Among words that agree up to `depth`, the first whose piece there is at least `id`, or else `to`. */
static size_t first_from(const PieceLexicon *l, size_t from, size_t to, size_t depth, Id id)
{
	while (from < to) {
		const size_t middle = from + (to - from) / 2;

		if (word_at(l, middle)[depth] < id)
			from = middle + 1;
		else
			to = middle;
	}
	return from;
}

/* The words from <= i < to start with these pieces. */
static void find(const PieceLexicon *l, const Id *pieces, size_t count, size_t *from, size_t *to)
{
	*from = 0;
	*to = l->starts.count;
	for (size_t depth = 0; depth < count; depth++) {
		*from = first_from(l, *from, *to, depth, pieces[depth]);
		*to = pieces[depth] == ID_EOS ? *from : first_from(l, *from, *to, depth, pieces[depth] + 1);
	}
}

bool piece_lexicon_has(const PieceLexicon *l, const Id *pieces, size_t count, bool whole)
{
	size_t from, to;

	find(l, pieces, count, &from, &to);
	return from < to && (!whole || word_at(l, from)[count] == ID_EOS);
}

void piece_lexicon_successors(const PieceLexicon *l, const Id *pieces, size_t count, IdList *successors)
{
	size_t from, to;

	find(l, pieces, count, &from, &to);
	for (; from < to; from = first_from(l, from, to, count, word_at(l, from)[count] + 1))
		ARRAY_PUSH(*successors, word_at(l, from)[count]);
}

void piece_lexicon_store(const PieceLexicon *l, FrameWriter *w, const char *name)
{
	if (l->ids.count)
		frame_put(w, name, FRAME_VECTOR(FRAME_U32, l->ids.at, l->ids.count));
}

PieceLexicon piece_lexicon_load(const Frame *f, const char *name, Id vocab_size)
{
	PieceLexicon l = {0};

	if (!frame_has(f, name))
		return l;
	const FrameTensor stored = frame_get(f, name, FRAME_U32);
	const Id *ids = stored.data;
	const size_t count = stored.rows * stored.cols;

	for (size_t start = 0, end = 0; start < count; start = ++end) {
		while (end < count && ids[end] >= ID_FIRST_WORD && ids[end] < vocab_size)
			end++;
		if (end == start || end == count || ids[end] != ID_EOS ||
		    (start && compare_words(word_at(&l, l.starts.count - 1), ids + start) >= 0))
			frame_fail(f, "damaged: the %s is not a sorted list of words", name);
		piece_lexicon_add(&l, ids + start, end - start);
	}
	return l;
}

void piece_lexicon_free(PieceLexicon *l)
{
	free(l->ids.at);
	free(l->starts.at);
}
