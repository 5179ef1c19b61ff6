#include "infer/drafter.h"

#include "kernel/softmax.h"
#include "ngram/arpa.h"
#include "ngram/counts.h"
#include "token/subword_tokenizer.h"

#define LEAST_CHANCE 0.2 /* a further row costs about this share of a pass */
#define LEAST_PIECES 0.9 /* of an n-gram model's words, for it to be meant for this tokenizer */

enum { LONGEST_MATCH = 16, GRADES = 4, REMEMBERED_TRIES = 64 };

typedef enum { FROM_SOURCE, FROM_TEXT, FROM_NGRAMS, ORIGINS } Origin;

typedef struct {
	Id id; /* ID_NONE for no guess */
	Origin origin;
	int strength; /* from 1 up: the length of the match, or a rank of the n-gram's probability */
} Guess;

typedef struct {
	double right, tries;
} Record;

struct Drafter {
	Record records[ORIGINS][GRADES];
	Backoff *ngrams;
	Id *word_of, *token_of; /* between the tokenizer's ids and those of the n-grams */
	float *distribution;
	int words;
};

static void read_ngrams(Drafter *d, const Tokenizer *t, const char *path)
{
	Reader *in = reader_open_file(path);
	const Id spelled = MIN(t->size, (Id)subword_count(subword_tokenizer_vocab(t)));
	Vocab words = {0};
	int found = 0;

	d->ngrams = arpa_read(in, &words);
	d->words = (int)vocab_size(&words);
	d->distribution = NEW(float, d->words);
	d->token_of = NEW(Id, d->words);
	d->word_of = NEW(Id, t->size);
	for (int word = 0; word < d->words; word++)
		d->token_of[word] = ID_NONE;
	for (Id id = 0; id < spelled; id++) {
		d->word_of[id] = vocab_find(&words, t->token(t, id));
		if (d->word_of[id] >= ID_FIRST_WORD) {
			d->token_of[d->word_of[id]] = id;
			found++;
		}
	}
	if (found < LEAST_PIECES * (d->words - ID_FIRST_WORD))
		fail("%s is not made of the model's pieces: make it with tok --model MODEL | ngram --arpa",
		     reader_name(in));
	vocab_free(&words);
	reader_close(in);
}

/* Before any try, a stronger guess is taken to be likelier. */
Drafter *drafter_new(const Tokenizer *t, const char *arpa_path)
{
	Drafter *d = NEW(Drafter, 1);

	for (int origin = 0; origin < ORIGINS; origin++)
		for (int grade = 0; grade < GRADES; grade++)
			d->records[origin][grade] = (Record){.right = grade + 1, .tries = GRADES + 1};
	if (arpa_path)
		read_ngrams(d, t, arpa_path);
	return d;
}

/* The id of `earlier` that follows the longest match with the end of `ids`; of equals, the last. */
static Guess look_up(const Id *earlier, int earlier_count, const Id *ids, int count, Origin origin)
{
	Guess best = {.id = ID_NONE, .origin = origin};

	for (int next = earlier_count - 1; next > 0 && best.strength < LONGEST_MATCH; next--) {
		const int most = MIN(LONGEST_MATCH, MIN(next, count));
		int length = 0;

		while (length < most && earlier[next - 1 - length] == ids[count - 1 - length])
			length++;
		if (length > best.strength)
			best = (Guess){.id = earlier[next], .origin = origin, .strength = length};
	}
	return best;
}

static Guess ask_ngrams(const Drafter *d, const Id *ids, int count)
{
	if (!d->ngrams)
		return (Guess){.id = ID_NONE};
	Id history[1 + NGRAM_MAX_ORDER] = {ID_BOS};
	size_t length = 1;

	for (int i = MAX(1, count - NGRAM_MAX_ORDER); i < count; i++)
		history[length++] = d->word_of[ids[i]];
	backoff_distribution(d->ngrams, history, length, d->distribution);
	const int word = row_best(d->distribution, d->words);
	Guess guess = {.id = d->token_of[word], .origin = FROM_NGRAMS, .strength = GRADES};

	for (float bound = 0.5f; guess.strength > 1 && d->distribution[word] < bound; bound /= 2)
		guess.strength--;
	return guess;
}

static Guess guess_from(Origin origin, const Drafter *d, const Sequence *s, const Id *ids, int count)
{
	return origin == FROM_SOURCE ? look_up(s->source, s->source_length, ids, count, origin)
	       : origin == FROM_TEXT ? look_up(ids, count, ids, count, origin)
	                             : ask_ngrams(d, ids, count);
}

static int grade_of(Guess g)
{
	return MIN(g.strength, GRADES) - 1;
}

void drafter_learn(Drafter *d, const Sequence *s)
{
	for (Origin origin = 0; origin < ORIGINS; origin++) {
		const Guess g = guess_from(origin, d, s, s->ids, s->to - 1);

		if (g.id == ID_NONE)
			continue;
		Record *r = &d->records[origin][grade_of(g)];
		const double kept = 1 - 1. / REMEMBERED_TRIES;

		*r = (Record){.right = kept * r->right + (g.id == s->ids[s->to - 1]), .tries = kept * r->tries + 1};
	}
}

/* Sets ids[count] to the likeliest guess, and returns its chance: 0 if there is none. */
static double guess_next(const Drafter *d, const Sequence *s, Id *ids, int count)
{
	double best = 0;

	for (Origin origin = 0; origin < ORIGINS; origin++) {
		const Guess g = guess_from(origin, d, s, ids, count);
		const Record *r = g.id == ID_NONE ? NULL : &d->records[origin][grade_of(g)];

		if (r && r->right / r->tries > best) {
			best = r->right / r->tries;
			ids[count] = g.id;
		}
	}
	return best;
}

int drafter_guess(const Drafter *d, const Sequence *s, Id *ids, int most)
{
	int count = 0;

	for (double chance = 1; count < most; count++) {
		chance *= guess_next(d, s, ids, s->to + count);
		if (chance < LEAST_CHANCE)
			break;
	}
	return count;
}

void drafter_free(Drafter *d)
{
	backoff_free(d->ngrams);
	free(d->word_of);
	free(d->token_of);
	free(d->distribution);
	free(d);
}
