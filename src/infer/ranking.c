#include "infer/ranking.h"

#include "base/unicode.h"

/* A key is the letters and digits in lower case. What stands between two digits stays, so that 1.5 is not 15. */
uint32_t sentence_set_add(SentenceSet *set, Span sentence)
{
	set->lowered.count = set->key.count = 0;
	unicode_lower(&set->lowered, sentence);
	const Span text = buffer_span(&set->lowered);

	for (size_t at = 0, next = 0; at < text.size; at = next)
		if (unicode_is(unicode_next(text, &next), UNICODE_LETTER | UNICODE_NUMBER | UNICODE_MARK) ||
		    (unicode_is_digit(unicode_at(text, next)) && unicode_is_digit(unicode_before(text, at))))
			buffer_add(&set->key, span_range(text, at, next));
	return table_add(&set->keys, set->key.count ? buffer_span(&set->key) : text);
}

void sentence_set_free(SentenceSet *set)
{
	table_free(&set->keys);
	free(set->lowered.at);
	free(set->key.at);
}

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

void rank_sentences(Ranker *r, SpanList sentences, const double *scores, int no_repeat, size_t wanted)
{
	ARRAY_RESERVE(r->order, sentences.count);
	for (size_t i = 0; i < sentences.count; i++)
		r->order.at[i] = i;
	qsort_r(r->order.at, sentences.count, sizeof *r->order.at, by_falling_score, (void *)scores);
	table_clear(&r->ranked.keys);
	table_clear(&r->grams);
	r->order.count = r->repeating.count = 0;
	for (size_t rank = 0; rank < sentences.count && r->order.count < wanted; rank++) {
		const size_t number = r->order.at[rank];
		const uint32_t distinct = table_size(&r->ranked.keys);

		if (sentence_set_add(&r->ranked, sentences.at[number]) < distinct)
			continue;
		if (no_repeat && repeats(r, sentences.at[number], (size_t)no_repeat))
			ARRAY_PUSH(r->repeating, number);
		else
			r->order.at[r->order.count++] = number;
	}
	for (size_t i = 0; i < r->repeating.count && r->order.count < wanted; i++)
		r->order.at[r->order.count++] = r->repeating.at[i];
}

void ranker_free(Ranker *r)
{
	free(r->order.at);
	free(r->repeating.at);
	sentence_set_free(&r->ranked);
	free(r->words.at);
	table_free(&r->grams);
}
