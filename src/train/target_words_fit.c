#include "train/target_words_fit.h"

#include "infer/logit_rules.h"

typedef struct {
	bool is_repeated, is_copy; /* the second is of its first occurrence */
	WordKind kind;
} Occurrences;

/* Of one field. A word that it has once, or that is outside the vocabulary, shows what a new one is like. */
typedef struct {
	Table words; /* the bytes of their ids */
	ARRAY(Occurrences) occurrences;
	double all_words, new_words[WORD_KINDS], copies[WORD_KINDS];
} Survey;

static Span bytes_of(IdList word)
{
	return (Span){(const char *)word.at, word.count * sizeof(Id)};
}

static bool source_has(const Example *e, IdList word, const bool *is_inner)
{
	for (size_t at = 0; at < e->source.ids.count; at++)
		if (e->source.ids.at[at] == word.at[0] &&
		    ids_equal(word_at(e->source.ids, at, e->processor->tokenizer, is_inner), word))
			return true;
	return false;
}

static void count_new(Survey *s, Occurrences word)
{
	s->new_words[word.kind]++;
	s->copies[word.kind] += word.is_copy;
}

/* A word outside the vocabulary has lost its spelling unless it is copied, and then counts as plain. */
static void survey_field(Survey *s, const Example *e, IdList ids, const bool *is_inner)
{
	const Tokenizer *t = e->processor->tokenizer;
	IdList word;

	for (size_t at = 0; at < ids.count; at += word.count, s->all_words++) {
		word = word_at(ids, at, t, is_inner);
		const bool is_known = word.at[0] >= ID_FIRST_WORD && word.at[0] < t->size;
		const uint32_t number = is_known ? table_add(&s->words, bytes_of(word)) : TABLE_ABSENT;

		if (number < s->occurrences.count) {
			s->occurrences.at[number].is_repeated = true;
			continue;
		}
		const Occurrences first = {.is_copy = word.at[0] != ID_UNK && source_has(e, word, is_inner),
		                           .kind = word_kind(e, at ? ids.at[at - 1] : ID_BOS, word)};

		if (is_known)
			ARRAY_PUSH(s->occurrences, first);
		else
			count_new(s, first);
	}
}

/* Its words are left. */
static void survey_finish(Survey *s)
{
	for (size_t i = 0; i < s->occurrences.count; i++)
		if (!s->occurrences.at[i].is_repeated)
			count_new(s, s->occurrences.at[i]);
	free(s->occurrences.at);
}

TargetWords *target_words_fit(Corpus *c, const Processor *processor, const TargetWords *old)
{
	bool *is_inner = find_inner_pieces(processor->tokenizer);
	Survey sources = {0}, targets = {0};
	Example e = {0};

	for (size_t i = 0; i < c->train.count; i++) {
		corpus_sequence(c, processor, c->train.at[i], (Stretch){.to = UINT32_MAX}, &e);
		survey_field(&sources, &e, (IdList){.at = e.source.ids.at, .count = e.source.ids.count - 1}, is_inner);
		survey_field(&targets, &e, (IdList){.at = e.target.ids.at + 1, .count = e.target.ids.count - 2},
		             is_inner);
	}
	survey_finish(&sources);
	survey_finish(&targets);
	TargetWords *w = NEW(TargetWords, 1);

	if (old)
		piece_lexicon_add_all(&w->lexicon, &old->lexicon);
	for (uint32_t i = 0; i < table_size(&targets.words); i++) {
		const Span word = table_key(&targets.words, i);

		piece_lexicon_add(&w->lexicon, (const Id *)(const void *)word.data, word.size / sizeof(Id));
	}
	piece_lexicon_finish(&w->lexicon);

	/* Sources with no new words, as of a closed list of facts, give the rate 1. */
	for (WordKind kind = WORD_PLAIN; kind < WORD_KINDS; kind++) {
		const double offered = sources.new_words[kind] * MIN(1, targets.all_words / (sources.all_words + 1));

		w->copy_rates[kind] = (float)((targets.copies[kind] + 1) / (offered + 1));
	}
	table_free(&sources.words);
	table_free(&targets.words);
	example_free(&e);
	free(is_inner);
	return w;
}
