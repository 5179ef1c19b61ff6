#include "infer/ranking.h"

#include "base/unicode.h"

static int by_falling_score(const void *a, const void *b, void *scores)
{
	const size_t i = *(const size_t *)a, j = *(const size_t *)b;
	const double *score = scores;

	return score[i] != score[j] ? (score[i] > score[j] ? -1 : 1) : (i < j ? -1 : 1);
}

/* Whether the sentence has an n-gram that was seen before. If not, its n-grams are noted. */
static bool repeats(Ranker *r, Span sentence, size_t n)
{
	r->words.count = 0;
	for (Span word; unicode_split(&sentence, &word);)
		ARRAY_PUSH(r->words, word);
	for (int noting = 0; noting < 2; noting++)
		for (const Span *first = r->words.at; first + n <= r->words.at + r->words.count; first++) {
			const Span gram = {first->data, (size_t)(first[n - 1].data - first->data) + first[n - 1].size};

			if (noting)
				table_add(&r->grams, gram);
			else if (table_find(&r->grams, gram) != TABLE_ABSENT)
				return true;
		}
	return false;
}

const size_t *rank_sentences(Ranker *r, SpanList sentences, const double *scores, int no_repeat)
{
	const size_t count = sentences.count;
	size_t fresh = 0;

	ARRAY_RESERVE(r->order, count);
	ARRAY_RESERVE(r->repeating, count);
	for (size_t i = 0; i < count; i++)
		r->order.at[i] = i;
	qsort_r(r->order.at, count, sizeof *r->order.at, by_falling_score, (void *)scores);
	if (!no_repeat)
		return r->order.at;
	table_clear(&r->grams);
	for (size_t rank = 0; rank < count; rank++)
		if (repeats(r, sentences.at[r->order.at[rank]], (size_t)no_repeat))
			r->repeating.at[rank - fresh] = r->order.at[rank];
		else
			r->order.at[fresh++] = r->order.at[rank];
	memcpy(r->order.at + fresh, r->repeating.at, (count - fresh) * sizeof *r->order.at);
	return r->order.at;
}

void ranker_free(Ranker *r)
{
	free(r->order.at);
	free(r->repeating.at);
	free(r->words.at);
	table_free(&r->grams);
}
