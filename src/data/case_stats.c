#include "data/case_stats.h"

#include "token/features.h"

#define RECASED_WORDS 0.04 /* the share of the targets' words above which exact copying misses too much */

/* For each word of the corpus, the id of its lower-case form in `forms`. The caller frees the list. */
static Id *lower_ids(const Corpus *c, Vocab *forms)
{
	const Id count = vocab_size(&c->words);
	Id *ids = NEW(Id, count);
	Buffer scratch = {0};

	for (Id id = ID_FIRST_WORD; id < count; id++)
		ids[id] = vocab_add(forms, lower_word(&scratch, vocab_word(&c->words, id)));
	free(scratch.at);
	return ids;
}

int case_stats_choose(Corpus *c)
{
	Vocab forms = {0};
	Id *lower = lower_ids(c, &forms);
	/* The last record, counting from 1, whose source has the word: as it is, and in any case. */
	size_t *exact_in = NEW(size_t, vocab_size(&c->words)), *any_in = NEW(size_t, vocab_size(&forms));
	double words = 0, recased = 0;
	long first = 0, later = 0; /* words with a capital, less those without */

	for (size_t record = 1; record <= c->train.count; record++) {
		const Entry e = c->train.at[record - 1];
		const Id *ids = corpus_ids(c, e);

		for (uint32_t i = 0; i < e.source; i++)
			exact_in[c->counts.at[ids[i]].bare] = any_in[lower[ids[i]]] = record;
		for (uint32_t i = e.source; i < e.source + e.target; i++) {
			const CodePoint letter = unicode_at(vocab_word(&c->words, ids[i]), 0);

			recased += any_in[lower[ids[i]]] == record && exact_in[c->counts.at[ids[i]].bare] != record;
			*(i == e.source ? &first : &later) +=
				unicode_is(letter, UNICODE_UPPER) - unicode_is(letter, UNICODE_LOWER);
		}
		words += e.target;
	}
	free(lower);
	free(exact_in);
	free(any_in);
	vocab_free(&forms);
	return recased <= RECASED_WORDS * words ? CASE_EXACT
	       : later > 0                      ? CASE_TITLE
	       : first > 0                      ? CASE_SENTENCE
	                                        : CASE_USUAL;
}

void case_stats_fold(Corpus *c)
{
	const Id count = vocab_size(&c->words);
	Id *lower = lower_ids(c, &c->words);

	while (c->counts.count < vocab_size(&c->words)) {
		const WordCount added = {.bare = (Id)c->counts.count};

		ARRAY_PUSH(c->counts, added);
	}
	for (Id id = ID_FIRST_WORD; id < count; id++)
		if (lower[id] != id) {
			c->counts.at[lower[id]].seen += c->counts.at[id].seen;
			c->counts.at[lower[id]].written += c->counts.at[id].written;
			c->counts.at[id].seen = c->counts.at[id].written = 0;
		}
	free(lower);
}

/* A spelling after the start of a target outvotes any number elsewhere. */
#define TARGET_VOTE 1e9

static double *count_votes(Corpus *c)
{
	double *votes = NEW(double, c->counts.count);

	for (const Entry *e = c->train.at; e < c->train.at + c->train.count; e++) {
		const Id *ids = corpus_ids(c, *e);

		for (uint32_t i = 0; i < e->source + e->target; i++)
			votes[c->counts.at[ids[i]].bare] += i > e->source ? TARGET_VOTE : 1;
	}
	return votes;
}

void case_stats_spell(Corpus *c, const Vocab *words, Truecaser *t)
{
	double *votes = count_votes(c);
	Id *best = NEW(Id, vocab_size(words)); /* ID_UNK at first, which has no votes */
	Buffer scratch = {0};

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		Id *rival = &best[vocab_find(words, lower_word(&scratch, vocab_word(&c->words, id)))];

		if (votes[id] > votes[*rival])
			*rival = id;
	}
	for (Id id = vocab_size(&t->spellings); id < vocab_size(words); id++) {
		const Span lower = vocab_word(words, id), usual = vocab_word(&c->words, best[id]);

		scratch.count = 0;
		if (t->style == CASE_TITLE && votes[best[id]] < TARGET_VOTE && span_equal(usual, lower))
			unicode_capitalise(&scratch, usual);
		else
			buffer_add(&scratch, usual);
		vocab_add(&t->spellings, buffer_span(&scratch));
	}
	free(votes);
	free(best);
	free(scratch.at);
}
