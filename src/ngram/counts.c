/* Counting needs neither hashing nor comparison. If the places of the n-grams are visited in sorted order, and each is
 * filed under the word before it, the places of the (n+1)-grams come out sorted too: one pass of a radix sort a level.
 */
#include "ngram/counts.h"

enum { AHEAD = 24 }; /* how many steps early a random read is asked for */

/* An occurrence of an (n+1)-gram. */
typedef struct {
	uint32_t place;  /* of its first word in the text */
	uint32_t suffix; /* the index of its last n words */
} Filed;

typedef struct {
	Id *text;
	Id vocab_size;
	uint32_t *places; /* of the latest level's n-grams, in their order, with AHEAD to spare; NULL when done with */
	Filed *filed;     /* a bucket for each first word, as large as that word's count; with AHEAD to spare */
	uint32_t *bucket_start, *bucket_end;
	uint32_t *first_gram; /* by word: the first n-gram of the latest level that starts with it or a later one */
} Sorter;

void counts_check_tokens(size_t tokens)
{
	if (tokens >= UINT32_MAX)
		fail("more than %u tokens, counting <s> and </s> for each sentence", UINT32_MAX - 1);
}

static Grams count_words(Sorter *s, size_t tokens)
{
	const Grams words = {NEW(Gram, s->vocab_size), s->vocab_size};
	uint32_t start = 0;

	for (size_t i = 0; i < tokens; i++)
		words.at[s->text[i]].count++;
	for (Id w = 0; w < s->vocab_size; w++) {
		words.at[w].word = s->first_gram[w] = w;
		s->bucket_start[w] = s->bucket_end[w] = start;
		start += words.at[w].count;
	}
	for (size_t i = 0; i < tokens; i++)
		s->places[s->bucket_end[s->text[i]]++] = (uint32_t)i;
	return words;
}

static void file_under_previous_word(Sorter *s, Grams shorter)
{
	const uint32_t *place = s->places;

	memcpy(s->bucket_end, s->bucket_start, s->vocab_size * sizeof *s->bucket_end);
	for (uint32_t i = 0; i < shorter.count; i++) {
		const uint32_t *end = place + shorter.at[i].count;

		if (i >= s->first_gram[ID_BOS] && i < s->first_gram[ID_BOS + 1])
			place = end; /* nothing comes before a sentence's start */
		for (; place < end; place++) {
			__builtin_prefetch(s->text + MAX(place[AHEAD], 1) - 1);
			s->filed[s->bucket_end[s->text[*place - 1]]++] = (Filed){.place = *place - 1, .suffix = i};
		}
	}
}

static size_t distinct_filed(const Sorter *s)
{
	size_t count = 0;

	for (Id w = 0; w < s->vocab_size; w++) {
		count += s->bucket_start[w] < s->bucket_end[w];
		for (size_t i = (size_t)s->bucket_start[w] + 1; i < s->bucket_end[w]; i++)
			count += s->filed[i].suffix != s->filed[i - 1].suffix;
	}
	return count;
}

/* Makes an n-gram of each run of equal suffixes. Its prefix starts with the same word and goes on with the prefix of
 * its suffix; both levels are in that order, so one walk through the shorter finds them all.
 */
static Grams collect(Sorter *s, Grams shorter)
{
	Grams longer = {memory_aligned(distinct_filed(s), sizeof(Gram)), 0};
	uint32_t *place = s->places;

	for (Id w = 0; w < s->vocab_size; w++) {
		const Filed *f = s->filed + s->bucket_start[w], *end = s->filed + s->bucket_end[w];
		uint32_t prefix = s->first_gram[w];

		s->first_gram[w] = (uint32_t)longer.count;
		while (f < end) {
			const Filed *run = f;
			const Gram *suffix = &shorter.at[run->suffix];

			__builtin_prefetch(&shorter.at[f[AHEAD].suffix]);
			for (; f < end && f->suffix == run->suffix; f++)
				if (place)
					*place++ = f->place;
			while (shorter.at[prefix].suffix != suffix->prefix)
				prefix++;
			longer.at[longer.count++] = (Gram){prefix, run->suffix, suffix->word, (uint32_t)(f - run)};
		}
	}
	return longer;
}

static void forget_places(Sorter *s)
{
	free(s->text);
	free(s->places);
	s->text = s->places = NULL;
}

Counts counts_take(IdList *text, int order, Id vocab_size)
{
	counts_check_tokens(text->count);
	Counts c = {.order = order};
	Sorter s = {
		.text = text->at,
		.vocab_size = vocab_size,
		.places = memory_aligned(text->count + AHEAD, sizeof *s.places),
		.filed = memory_aligned(text->count + AHEAD, sizeof *s.filed),
		.bucket_start = NEW(uint32_t, vocab_size),
		.bucket_end = NEW(uint32_t, vocab_size),
		.first_gram = NEW(uint32_t, vocab_size),
	};

	c.level[1] = count_words(&s, text->count);
	for (int n = 1; n < order; n++) {
		file_under_previous_word(&s, c.level[n]);
		if (n + 1 == order)
			forget_places(&s); /* before the largest level is made */
		c.level[n + 1] = collect(&s, c.level[n]);
	}
	forget_places(&s);
	free(s.filed);
	free(s.bucket_start);
	free(s.bucket_end);
	free(s.first_gram);
	*text = (IdList){0};
	return c;
}

size_t counts_size(const Counts *c)
{
	size_t size = 0;

	for (int n = 1; n <= c->order; n++)
		size += c->level[n].count;
	return size;
}

void counts_free(Counts *c)
{
	for (int n = 1; n <= c->order; n++)
		free(c->level[n].at);
	*c = (Counts){0};
}
