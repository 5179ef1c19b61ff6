#include "data/subwords.h"

#include "data/bpe_learner.h"
#include "data/input_checks.h"
#include "data/vocabulary.h"
#include "token/piece_tokenizer.h"

enum { WELL_LEARNT = 200 /* a spelling that is seen this often needs no help from its lower case */ };
enum { LEXICON_WORDS = 200000 /* the commonest; the rest of a large text's are mostly misspelt */ };

/* How often the training records have each word, without its features. The caller frees the list. */
static uint64_t *training_counts(Corpus *c)
{
	uint64_t *counts = NEW(uint64_t, c->counts.count);

	for (const Entry *e = c->train.at; e < c->train.at + c->train.count; e++) {
		const Id *ids = corpus_ids(c, *e);

		for (uint32_t i = 0; i < e->source + e->target; i++)
			counts[ids[i]]++;
	}
	for (Id id = ID_FIRST_WORD; c->has_features && id < c->counts.count; id++)
		if (c->counts.at[id].bare != id) {
			counts[c->counts.at[id].bare] += counts[id];
			counts[id] = 0;
		}
	return counts;
}

/* With exact case a word is learnt in lower case, unless it is very common with its capitals, or usually has them as
 * names do. */
static bool keeps_capitals(uint64_t count, uint64_t lower_count, int min_count)
{
	return count >= (uint64_t)min_count && (count > lower_count || count >= WELL_LEARNT);
}

static Vocab learn_pieces(Corpus *c, SubwordSettings s, const Vocab *old)
{
	uint64_t *counts = training_counts(c), *form_counts = NEW(uint64_t, c->counts.count);
	Vocab pieces = old ? vocab_copy(old) : piece_vocab_new();
	Table forms = {0};
	Buffer lower = {0};
	bool has_capitals = false;

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		if (!counts[id])
			continue;
		const Span word = vocab_word(&c->words, id);
		const bool can_fold = piece_fold_case(word, &lower) != MARK_NONE;
		const bool folds =
			can_fold &&
			(s.learns_case ||
		         !keeps_capitals(counts[id], counts[vocab_find(&c->words, buffer_span(&lower))], s.min_count));

		has_capitals |= can_fold;
		form_counts[table_add(&forms, folds ? buffer_span(&lower) : word)] += counts[id];
	}
	if (has_capitals)
		piece_vocab_add_marks(&pieces, s.learns_case ? MARK_AFTER : MARK_BEFORE);
	bpe_learn(&forms, form_counts,
	          (BpeLimits){.most_ids = old ? ID_NONE : vocab_size(&pieces) + (Id)s.most,
	                      .min_count = s.min_count,
	                      .merges = !old,
	                      .merges_unspaced = c->fields == 2 || !input_lacks_spaces(c)},
	          &pieces);
	table_free(&forms);
	free(lower.at);
	free(counts);
	free(form_counts);
	return pieces;
}

Tokenizer *subwords_learn(Corpus *c, SubwordSettings settings, const Tokenizer *old)
{
	Tokenizer *t = piece_tokenizer_new(learn_pieces(c, settings, old ? old->words : NULL));
	Vocab words = {0};

	if (c->fields == 1 && !input_lacks_spaces(c) && (!old || piece_has_lexicon(old))) {
		vocabulary_extend(c, &words, 1, LEXICON_WORDS);
		piece_set_lexicon(t, &words, old);
	}
	vocab_free(&words);
	return t;
}

/* Each distinct word is cut once. A sentence mark has no pieces. */
typedef struct {
	IdList pieces;
	size_t *starts; /* of each word's in `pieces`, and the end of the last */
	IdList record;
} WordCuts;

static WordCuts word_cuts_new(const Vocab *words, const Tokenizer *t)
{
	WordCuts l = {.starts = NEW(size_t, vocab_size(words) + 1)};
	Encoding e = {0};

	for (Id id = ID_FIRST_WORD; id < vocab_size(words); id++, encoding_clear(&e)) {
		t->encode(t, vocab_word(words, id), &e);
		for (size_t i = 0; i < e.ids.count; i++)
			ARRAY_PUSH(l.pieces, e.ids.at[i]);
		l.starts[id + 1] = l.pieces.count;
	}
	encoding_free(&e);
	return l;
}

/* Appends a field's pieces to the record, and returns their number. */
static uint32_t cut_field(WordCuts *l, const Id *words, uint32_t count)
{
	const size_t start = l->record.count;

	for (uint32_t i = 0; i < count; i++)
		for (size_t at = l->starts[words[i]]; at < l->starts[words[i] + 1]; at++)
			ARRAY_PUSH(l->record, l->pieces.at[at]);
	if (l->record.count - start > MAX_TEXT_WORDS)
		fail("a text has over %d pieces: cut it into lines", MAX_TEXT_WORDS);
	return (uint32_t)(l->record.count - start);
}

static void cut_records(Corpus *c, WordCuts *l, Entries records, bool are_input)
{
	for (Entry *e = records.at; e != records.at + records.count; e++, l->record.count = 0) {
		const Id *words = corpus_ids(c, *e);
		const uint32_t source = cut_field(l, words, e->source);
		const uint32_t target = cut_field(l, words + e->source, e->target);

		corpus_set_record(c, e, l->record.at, source, target);
		c->longest = MAX(c->longest, MAX(source, target));
		c->tokens += are_input ? l->record.count : 0;
		for (size_t i = 0; are_input && i < l->record.count; i++) {
			c->counts.at[l->record.at[i]].seen++;
			c->counts.at[l->record.at[i]].written += i >= source;
		}
	}
}

static double target_tokens(Entries records)
{
	double tokens = 0;

	for (size_t i = 0; i < records.count; i++)
		tokens += records.at[i].target + 1;
	return tokens;
}

void subwords_cut(Corpus *c, const Tokenizer *t)
{
	WordCuts l = word_cuts_new(&c->words, t);
	const double words = target_tokens(c->train);

	vocab_free(&c->words);
	c->words = vocab_copy(t->words);
	c->tokens = c->counts.count = 0;
	for (Id id = 0; id < t->size; id++)
		ARRAY_PUSH(c->counts, (WordCount){.bare = id});
	cut_records(c, &l, c->train, true);
	cut_records(c, &l, c->held_out, c->held_out_of_input);
	c->pieces_per_word = target_tokens(c->train) / words;
	c->encoded = true;
	free(l.pieces.at);
	free(l.starts);
	free(l.record.at);
}
