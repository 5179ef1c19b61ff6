#include "data/greedy_rouge.h"

#include "metric/rouge.h"

#define NO_WORD SIZE_MAX

enum { ORDERS = 2 };

/* A summary as counts. N-grams that the reference lacks share number 0, of which it wants none. */
typedef struct {
	WordIds document;
	Numbering numbers;
	long *wanted;      /* by an n-gram's number: how often the reference has it, less how often the summary does */
	Id *grams[ORDERS]; /* by position in the document: the number of the n-gram that ends there */
	long hits[ORDERS], words, reference_words;
} Summary;

static uint64_t key_of(const Id *previous, Id word)
{
	return (previous ? (uint64_t)*previous + 1 : 0) << 32 | ((uint64_t)word + 1);
}

static Id number_of(const Summary *s, const Id *previous, Id word)
{
	const NumberingSlot *slot = numbering_probe(&s->numbers, key_of(previous, word));

	return slot->key ? slot->number + 1 : 0;
}

static Summary summary_new(WordIds document, WordIds reference)
{
	Summary s = {.document = document,
	             .wanted = NEW(long, ORDERS *reference.count + 1),
	             .grams = {NEW(Id, document.count), NEW(Id, document.count)},
	             .reference_words = (long)reference.count};

	numbering_reserve(&s.numbers, ORDERS * reference.count + 1);
	for (size_t i = 0; i < reference.count; i++) {
		s.wanted[1 + numbering_add(&s.numbers, key_of(NULL, reference.at[i]))]++;
		if (i)
			s.wanted[1 + numbering_add(&s.numbers, key_of(&reference.at[i - 1], reference.at[i]))]++;
	}
	for (size_t i = 0; i < document.count; i++) {
		s.grams[0][i] = number_of(&s, NULL, document.at[i]);
		s.grams[1][i] = i ? number_of(&s, &document.at[i - 1], document.at[i]) : 0;
	}
	return s;
}

/* Adds an n-gram if `sign` is 1, and takes it away if -1. */
static void count_gram(Summary *s, int order, Id number, long sign)
{
	const long before = s->wanted[number];

	s->wanted[number] -= sign;
	s->hits[order - 1] += MAX(before, 0) - MAX(s->wanted[number], 0);
}

static void count_join(Summary *s, size_t left, size_t right, long sign)
{
	if (left != NO_WORD && right != NO_WORD)
		count_gram(s, 2, number_of(s, &s->document.at[left], s->document.at[right]), sign);
}

/* A sentence's positions, and those of the summary's words on either side of it. */
typedef struct {
	size_t from, to, left, right;
} Insertion;

static void count_sentence(Summary *s, Insertion at, long sign)
{
	count_join(s, at.left, at.right, -sign);
	count_join(s, at.left, at.from, sign);
	count_join(s, at.to - 1, at.right, sign);
	for (size_t i = at.from; i < at.to; i++) {
		count_gram(s, 1, s->grams[0][i], sign);
		if (i > at.from)
			count_gram(s, 2, s->grams[1][i], sign);
	}
	s->words += sign * (long)(at.to - at.from);
}

static double merit_with(Summary *s, Insertion at)
{
	Rouge unigrams = {0}, bigrams = {0};

	count_sentence(s, at, 1);
	rouge_keep_best(&unigrams, (size_t)s->hits[0], (size_t)s->words, (size_t)s->reference_words);
	rouge_keep_best(&bigrams, (size_t)s->hits[1], (size_t)s->words - 1, (size_t)MAX(s->reference_words - 1, 0));
	count_sentence(s, at, -1);
	return unigrams.f + bigrams.f;
}

size_t greedy_rouge(WordIds document, const size_t *ends, size_t count, WordIds reference, bool *chosen)
{
	Summary s = summary_new(document, reference);
	Insertion *sentences = NEW(Insertion, count);
	size_t taken = 0;

	for (size_t i = 0; i < count; i++) {
		sentences[i] =
			(Insertion){.from = i ? ends[i - 1] : 0, .to = ends[i], .left = NO_WORD, .right = NO_WORD};
		chosen[i] = false;
	}
	for (double best = 0;; taken++) {
		size_t next = count;

		for (size_t i = 0; i < count; i++) {
			const double merit =
				chosen[i] || sentences[i].from == ends[i] ? 0 : merit_with(&s, sentences[i]);

			if (merit > best) {
				best = merit;
				next = i;
			}
		}
		if (next == count)
			break;
		count_sentence(&s, sentences[next], 1);
		chosen[next] = true;
		for (size_t i = next; i-- > 0 && !chosen[i];)
			sentences[i].right = sentences[next].from;
		for (size_t i = next + 1; i < count && !chosen[i]; i++)
			sentences[i].left = sentences[next].to - 1;
	}
	numbering_free(&s.numbers);
	free(s.wanted);
	free(s.grams[0]);
	free(s.grams[1]);
	free(sentences);
	return taken;
}
