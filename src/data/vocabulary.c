#include "data/vocabulary.h"

static int by_falling_count(const void *a, const void *b, void *counts)
{
	const Id x = *(const Id *)a, y = *(const Id *)b;
	const WordCount *count = counts;

	return count[x].seen != count[y].seen ? (count[x].seen > count[y].seen ? -1 : 1) : (x < y ? -1 : 1);
}

/* The commonest first. The caller frees the list. */
static IdList common_words(const Corpus *c, int min_count)
{
	IdList common = {0};

	ARRAY_RESERVE(common, c->counts.count);
	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		if (c->counts.at[id].seen >= (uint64_t)min_count)
			ARRAY_PUSH(common, id);
	qsort_r(common.at, common.count, sizeof *common.at, by_falling_count, c->counts.at);
	return common;
}

void vocabulary_extend(const Corpus *c, Vocab *words, int min_count, int most_ids)
{
	const IdList common = common_words(c, min_count);

	for (size_t i = 0; i < common.count && vocab_size(words) < (Id)most_ids; i++)
		vocab_add(words, vocab_word(&c->words, common.at[i]));
	free(common.at);
}

void vocabulary_extend_labels(const Corpus *c, Vocab *labels)
{
	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		if (c->counts.at[id].written)
			vocab_add(labels, vocab_word(&c->words, id));
}

double vocabulary_unknown_share(const Corpus *c, int min_count, int most_ids)
{
	const IdList common = common_words(c, min_count);
	uint64_t known = 0;

	for (size_t i = 0; i < common.count && ID_FIRST_WORD + i < (size_t)most_ids; i++)
		known += c->counts.at[common.at[i]].seen;
	free(common.at);
	return 1 - (double)known / (double)c->tokens;
}

double *vocabulary_frequencies(const Corpus *c, const Vocab *outputs)
{
	const Id size = vocab_size(outputs);
	double *frequencies = NEW(double, size), total = 0;

	frequencies[ID_EOS] = (double)(c->train.count + (c->held_out_of_input ? c->held_out.count : 0));
	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		frequencies[vocab_find(outputs, vocab_word(&c->words, id))] += (double)c->counts.at[id].written;
	for (Id id = 0; id < size; id++)
		total += ++frequencies[id];
	for (Id id = 0; id < size; id++)
		frequencies[id] /= total;
	return frequencies;
}
