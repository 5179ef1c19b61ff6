#include "data/input_checks.h"

#include "base/unicode.h"
#include "token/features.h"

#define PARALLEL_CORRELATION 0.5 /* of the lengths of lines that translate each other */
#define PARALLEL_NEW_WORDS 0.5   /* the share of one language's tokens that the other lacks */
#define LOOKS_LIKE_CONLL                                                                                               \
	"the records are single words with empty lines between them, as in CoNLL: tok --from conll makes a record of " \
	"each sentence"

enum { CLAUSE_CHARACTERS = 6 /* longer than nearly all words of Chinese or Japanese */, FEWEST_PARALLEL_LINES = 30 };

static size_t unspaced_characters(Span word)
{
	size_t count = 0;

	for (size_t at = 0; at < word.size;)
		count += unicode_is_unspaced(unicode_next(word, &at));
	return count;
}

/* Words recur and clauses do not. So a script without spaces is uncut if most of it is in long tokens that are rare,
 * and it matters if that is a good part of the text: one side of a pair is enough.
 */
bool input_lacks_spaces(const Corpus *c)
{
	double bytes = 0, unspaced_bytes = 0, clause_bytes = 0;

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		const Span word = vocab_word(&c->words, id);
		const size_t characters = unspaced_characters(word);
		const double size = (double)word.size * (double)c->counts.at[id].seen;

		bytes += size;
		unspaced_bytes += characters ? size : 0;
		clause_bytes += characters >= CLAUSE_CHARACTERS && c->counts.at[id].seen <= 3 ? size : 0;
	}
	return 2 * clause_bytes > unspaced_bytes && 4 * clause_bytes > bytes;
}

static void check_spaces(const Corpus *c)
{
	if (input_lacks_spaces(c))
		fail("the text has no spaces between its words, as in Chinese, Japanese or Thai, and to a model of "
		     "whole "
		     "words each clause is unknown: put them in with a segmenter, or with tok --replace "
		     "'s/([\\p{Han}\\p{Hira}\\p{Kana}\\p{Thai}\\p{Lao}\\p{Khmer}\\p{Myanmar}])/ $1 /g'");
}

/* CoNLL has a word and its label on each line, and an empty line after each sentence. */
static void check_word_lines(const Corpus *c, Task task)
{
	size_t single = 0;

	for (size_t i = 0; i < c->train.count; i++)
		single += c->train.at[i].source == 1 && c->train.at[i].target <= 3; /* tok may cut a label */
	if (10 * single < 8 * c->train.count)
		return;
	if (c->inner_gaps && task == TASK_TAGGING)
		fail(LOOKS_LIKE_CONLL);
	if (100 * c->inner_gaps >= c->train.count)
		warning(LOOKS_LIKE_CONLL);
	if (task == TASK_TAGGING)
		warning("the records are single words, so the tagger learns no context: it takes a sentence and its "
		        "labels on each line");
}

static void check_labels(Corpus *c, Entries records)
{
	for (size_t i = 0; i < records.count; i++) {
		const Entry e = records.at[i];
		const Id *ids = corpus_ids(c, e);
		uint32_t words = 0;

		for (uint32_t j = 0; j < e.source; j++)
			words += ids[j] != ID_EOS;
		if (words != e.target)
			fail("%s record %zu has %u words but %u labels",
			     records.at == c->train.at ? "training" : "held-out", i + 1, words, e.target);
	}
}

/* Pearson's r between the lengths of two runs of records. */
static double length_correlation(const Entry *a, const Entry *b, size_t count)
{
	const double n = (double)count;
	double x = 0, y = 0, xx = 0, yy = 0, xy = 0;

	for (size_t i = 0; i < count; i++) {
		const double first = a[i].target, second = b[i].target;

		x += first;
		y += second;
		xx += first * first;
		yy += second * second;
		xy += first * second;
	}
	return (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y) + 1);
}

/* Words are numbered as they first occur, so a word that the first half lacks has a higher id than all that it has. */
static double new_word_share(Corpus *c, size_t half)
{
	double tokens = 0, new_tokens = 0;
	Id highest = 0;

	for (size_t i = 0; i < c->train.count; i++) {
		const Id *ids = corpus_ids(c, c->train.at[i]);

		for (uint32_t j = 0; j < c->train.at[i].target; j++)
			if (i < half) {
				highest = MAX(highest, ids[j]);
			} else {
				tokens++;
				new_tokens += ids[j] > highest;
			}
	}
	return new_tokens / tokens;
}

/* Two parallel files, one after the other, make a text whose halves keep step in length and share few words. */
static void check_halves(Corpus *c)
{
	const size_t half = c->train.count / 2;

	if (half >= FEWEST_PARALLEL_LINES &&
	    length_correlation(c->train.at, c->train.at + half, half) > PARALLEL_CORRELATION &&
	    new_word_share(c, half) > PARALLEL_NEW_WORDS)
		warning("the second half of the text looks like a translation of the first, and this will be one "
		        "language model of both: "
		        "tok --paste pairs two files");
}

void input_check(Corpus *c, Task task, bool has_subwords)
{
	if (c->fields == 2)
		check_word_lines(c, task);
	else
		check_halves(c);
	if (!has_subwords)
		check_spaces(c);
	if (task == TASK_TAGGING) {
		check_labels(c, c->train);
		check_labels(c, c->held_out);
	}
	if (c->skipped)
		warning("skipped %zu empty record%s", c->skipped, c->skipped == 1 ? "" : "s");
}
