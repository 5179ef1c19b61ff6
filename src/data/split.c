#include "data/split.h"

enum { MOST_TOKENS = 100000, LONGEST_RUN = 16, FEWEST_RUNS = 16 };

static Span key_of(const Entry *e)
{
	return (Span){(const char *)&e->hash, sizeof e->hash};
}

/* Runs are spread evenly and do not depend on the seed, so that the losses of two runs on one text can be compared. */
static bool in_held_out_run(size_t record, size_t run, double share)
{
	const size_t number = record / run;

	return floor((double)(number + 1) * share) > floor((double)number * share);
}

static void split(Corpus *c, double share)
{
	const size_t count = c->train.count,
		     run = MAX(1, MIN(LONGEST_RUN, (size_t)((double)count * share) / FEWEST_RUNS));
	Table candidates = {0};

	for (size_t i = 0; i < count; i++)
		if (in_held_out_run(i, run, share))
			table_add(&candidates, key_of(&c->train.at[i]));
	bool *trained = NEW(bool, table_size(&candidates));

	for (size_t i = 0; i < count; i++) {
		const uint32_t twin = table_find(&candidates, key_of(&c->train.at[i]));

		if (twin != TABLE_ABSENT && !in_held_out_run(i, run, share))
			trained[twin] = true;
	}
	c->train.count = 0;
	for (size_t i = 0; i < count; i++) {
		const Entry e = c->train.at[i];
		Entries *side = in_held_out_run(i, run, share) && !trained[table_find(&candidates, key_of(&e))]
		                        ? &c->held_out
		                        : &c->train;

		ARRAY_PUSH(*side, e);
	}
	free(trained);
	table_free(&candidates);
}

void split_mark_unlearnt(Corpus *c, const Vocab *words, int min_count, Id first_new)
{
	uint64_t *held = NEW(uint64_t, c->counts.count);

	c->unlearnt = NEW(bool, vocab_size(words));
	for (size_t i = 0; i < c->held_out.count; i++) {
		const Id *ids = corpus_ids(c, c->held_out.at[i]);

		for (uint32_t j = 0; j < c->held_out.at[i].target; j++) {
			const Id word = c->counts.at[ids[j]].bare, id = vocab_find(words, vocab_word(&c->words, word));

			if (c->counts.at[word].seen - ++held[word] < (uint64_t)min_count && id >= first_new)
				c->unlearnt[id] = true;
		}
	}
	free(held);
}

void split_corpus(Corpus *c, double share)
{
	uint64_t predicted = 0;

	for (size_t i = 0; i < c->train.count; i++)
		predicted += c->train.at[i].target;
	split(c, MIN(share, MOST_TOKENS / (double)predicted));
	c->held_out_of_input = true;
}
