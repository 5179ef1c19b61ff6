#include "ngram/phrases.h"

#include <math.h>

#include "base/unicode.h"
#include "ngram/counts.h"
#include "ngram/sentence.h"

/* What an id stands for: a special token, a word or, past the vocabulary, a phrase. */
typedef struct {
	uint8_t words;
	bool joinable; /* special tokens and punctuation are not */
	bool leads;    /* it begins some pair worth joining, so that most places need no look-up */
} Unit;

typedef struct {
	PhraseSettings settings;
	IdList text;
	ARRAY(Unit) units;
	/* This round's pairs. The phrase that pair k makes has the id `first_phrase` + k. */
	Table pairs;
	ARRAY(double) scores;
	Id first_phrase;
} Joiner;

static bool has_letter_or_digit(Span word)
{
	for (size_t at = 0; at < word.size;)
		if (unicode_is(unicode_next(word, &at), UNICODE_LETTER | UNICODE_NUMBER))
			return true;
	return false;
}

static Span pair_key(const Id *pair)
{
	return (Span){(const char *)pair, 2 * sizeof *pair};
}

static void consider(Joiner *j, Gram pair, const Gram *singles, double tokens)
{
	const Unit a = j->units.at[pair.prefix], b = j->units.at[pair.word];

	if (pair.count < (uint32_t)j->settings.min_count || !a.joinable || !b.joinable ||
	    a.words + b.words > j->settings.longest)
		return;
	const double expected = (double)singles[pair.prefix].count * singles[pair.word].count / tokens;
	const double score = log(pair.count / expected) / log(tokens / pair.count);

	if (score < j->settings.threshold)
		return;
	table_add(&j->pairs, pair_key((Id[]){pair.prefix, pair.word}));
	ARRAY_PUSH(j->scores, score);
	ARRAY_PUSH(j->units, (Unit){.words = a.words + b.words, .joinable = true});
	j->units.at[pair.prefix].leads = true;
}

static void choose_pairs(Joiner *j)
{
	IdList copy = {NEW(Id, j->text.count), j->text.count, j->text.count};

	memcpy(copy.at, j->text.at, copy.count * sizeof *copy.at);
	table_clear(&j->pairs);
	j->scores.count = 0;
	j->first_phrase = (Id)j->units.count;
	Counts counts = counts_take(&copy, 2, j->first_phrase);
	const Gram *singles = counts.level[1].at;
	const size_t tokens = j->text.count - singles[ID_BOS].count - singles[ID_EOS].count;

	for (size_t i = 0; i < counts.level[2].count; i++)
		consider(j, counts.level[2].at[i], singles, (double)tokens);
	counts_free(&counts);
}

/* The number of the pair that starts at place i, or TABLE_ABSENT. A sentence's end follows whatever leads. */
static uint32_t pair_at(const Joiner *j, size_t i)
{
	return j->units.at[j->text.at[i]].leads ? table_find(&j->pairs, pair_key(j->text.at + i)) : TABLE_ABSENT;
}

static double score_at(const Joiner *j, size_t i)
{
	const uint32_t pair = pair_at(j, i);

	return pair == TABLE_ABSENT ? 0 : j->scores.at[pair];
}

/* Of overlapping pairs the stronger wins. So where scores rise to a peak, every other pair back from it is joined. */
static void join_pairs(Joiner *j)
{
	size_t kept = 0;

	for (size_t i = 0, peak = 0; i < j->text.count;) {
		const uint32_t pair = pair_at(j, i);

		peak = MAX(peak, i);
		while (pair != TABLE_ABSENT && score_at(j, peak + 1) > score_at(j, peak))
			peak++;
		const bool join = pair != TABLE_ABSENT && (peak - i) % 2 == 0;

		j->text.at[kept++] = join ? j->first_phrase + pair : j->text.at[i];
		i += join ? 2 : 1;
	}
	j->text.count = kept;
}

/* Copies the original, changing nothing but the gaps inside phrases. */
static void write_joined(FILE *out, const Joiner *j, Span original)
{
	const char *written = original.data, *end = original.data + original.size;
	const Id *id = j->text.at;

	for (Span line; original.size && span_field(&original, '\n', &line);) {
		for (Span sentence, word; sentence_next(&line, &sentence); id++) {
			for (id++; span_token(&sentence, &word); id++) {
				for (int left = j->units.at[*id].words - 1; left > 0; left--) {
					output_write(out, (Span){written, (size_t)(sentence.data - written)});
					output_write(out, span_of("_"));
					span_token(&sentence, &word);
					written = word.data;
				}
			}
		}
	}
	output_write(out, (Span){written, (size_t)(end - written)});
}

void phrases_write(FILE *out, Reader *in, PhraseSettings settings)
{
	Joiner j = {.settings = settings};
	Buffer original = {0};
	Vocab vocab = {0};

	for (Span line; sentence_read_line(in, &line);) {
		sentence_add_line(&j.text, line, &vocab);
		buffer_add(&original, line);
		buffer_put(&original, '\n');
	}
	for (Id id = 0; id < vocab_size(&vocab); id++)
		ARRAY_PUSH(j.units,
		           (Unit){.words = 1,
		                  .joinable = id >= ID_FIRST_WORD && has_letter_or_digit(vocab_word(&vocab, id))});
	for (int round = 1; round < settings.longest && j.text.count; round++) {
		choose_pairs(&j);
		if (!j.scores.count)
			break;
		join_pairs(&j);
	}
	write_joined(out, &j, buffer_span(&original));
	vocab_free(&vocab);
	table_free(&j.pairs);
	free(original.at);
	free(j.text.at);
	free(j.units.at);
	free(j.scores.at);
}
