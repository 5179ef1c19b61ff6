#include "data/corpus_stats.h"

#define SHORTER_TARGETS 0.05 /* the share of targets that gen's minimum length may rule out */
#define REPEATING_WORDS 0.02 /* the share of their words that its repeat rule may */

enum { SURVEYED_RECORDS = 20000, LONGEST_RULE = 8 };

static int by_falling_count(const void *a, const void *b, void *counts)
{
	const Id x = *(const Id *)a, y = *(const Id *)b;
	const WordCount *count = counts;

	return count[x].seen != count[y].seen ? (count[x].seen > count[y].seen ? -1 : 1) : (x < y ? -1 : 1);
}

void survey_words(const Corpus *c, Model *outline)
{
	IdList common = {0};

	ARRAY_RESERVE(common, c->counts.count);
	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		if (c->counts.at[id].seen >= (uint64_t)outline->settings.min_count)
			ARRAY_PUSH(common, id);
		if (c->counts.at[id].written && model_task(outline) == TASK_LABEL)
			vocab_add(&outline->labels, vocab_word(&c->words, id));
	}
	qsort_r(common.at, common.count, sizeof *common.at, by_falling_count, c->counts.at);
	for (size_t i = 0; i < common.count && vocab_size(&outline->vocab) < (Id)outline->settings.vocab_size; i++)
		vocab_add(&outline->vocab, vocab_word(&c->words, common.at[i]));
	free(common.at);
}

double *survey_frequencies(const Corpus *c, const Model *m)
{
	const Id size = vocab_size(model_outputs(m));
	double *frequencies = NEW(double, size), total = 0;

	frequencies[ID_EOS] = (double)(c->train.count + (c->held_out_of_input ? c->held_out.count : 0));
	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		frequencies[vocab_find(model_outputs(m), vocab_word(&c->words, id))] +=
			(double)c->counts.at[id].written;
	for (Id id = 0; id < size; id++)
		total += ++frequencies[id];
	for (Id id = 0; id < size; id++)
		frequencies[id] /= total;
	return frequencies;
}

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* The n-grams of a target that it has had before. */
static size_t repeats(Table *seen, const Id *target, uint32_t length, uint32_t n)
{
	table_clear(seen);
	for (uint32_t i = 0; i + n <= length; i++)
		table_add(seen, (Span){(const char *)(target + i), n * sizeof *target});
	return length < n ? 0 : length - n + 1 - table_size(seen);
}

GenerationConfig survey_habits(Corpus *c, const Model *m)
{
	if (model_task(m) != TASK_PAIR)
		return m->generation;
	const size_t stride = c->train.count / SURVEYED_RECORDS + 1;
	size_t repeated[LONGEST_RULE + 1] = {0}, words = 0;
	ARRAY(int) lengths = {0};
	Table seen = {0};

	ARRAY_RESERVE(lengths, SURVEYED_RECORDS);
	for (size_t i = 0; i < c->train.count; i += stride) {
		const Entry e = c->train.at[i];
		const Id *target = corpus_ids(c, e) + e.source;

		ARRAY_PUSH(lengths, (int)e.target);
		words += e.target;
		for (uint32_t n = 1; n <= LONGEST_RULE; n++)
			repeated[n] += repeats(&seen, target, e.target, n);
	}
	qsort(lengths.at, lengths.count, sizeof *lengths.at, ascending);
	GenerationConfig generation = {.min_tokens = lengths.at[(size_t)((double)lengths.count * SHORTER_TARGETS)]};

	for (int n = LONGEST_RULE; n >= 1 && (double)repeated[n] <= REPEATING_WORDS * (double)words; n--)
		generation.no_repeat = n;
	free(lengths.at);
	table_free(&seen);
	return generation;
}
