#include "data/spelling.h"

#include "base/unicode.h"
#include "token/features.h"
#include "token/unknown_cost.h"

enum { CASE_PATTERNS = 4 }; /* lower case, a first capital, all capitals, and any other */

/* The model's id for each word of the corpus. The caller frees the list. */
static Id *model_ids(const Corpus *c, const Tokenizer *t)
{
	Id *ids = NEW(Id, c->counts.count);
	Buffer scratch = {0};

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++) {
		const Span token = vocab_word(&c->words, id);

		ids[id] = vocab_find(t->words, t->truecaser ? lower_word(&scratch, token) : bare_word(token));
	}
	free(scratch.at);
	return ids;
}

/* Takes the held-out records out of `seen`, which counts as WordCount.seen does, but by the model's ids. */
static void subtract_held_out(Corpus *c, const Id *model_id, uint64_t *seen)
{
	size_t *last_record = NEW(size_t, c->counts.count);

	for (size_t record = 1; record <= c->held_out.count; record++) {
		const Entry e = c->held_out.at[record - 1];
		const Id *ids = corpus_ids(c, e);

		for (uint32_t i = 0; i < e.source + e.target; i++) {
			const Id word = c->counts.at[ids[i]].bare;

			if (model_id[word] >= ID_FIRST_WORD && (!e.source || last_record[word] != record))
				seen[model_id[word]]--;
			last_record[word] = record;
		}
	}
	free(last_record);
}

void spelling_mark_unlearnt(Corpus *c, const Tokenizer *t, int min_count, bool is_full, Id first_new)
{
	Id *model_id = model_ids(c, t);
	uint64_t *seen = NEW(uint64_t, t->size);

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		seen[model_id[id]] += c->counts.at[id].seen;
	const uint64_t needed = is_full ? seen[t->size - 1] : (uint64_t)min_count; /* the last word is the rarest */

	subtract_held_out(c, model_id, seen);
	c->unlearnt = NEW(bool, t->size);
	for (Id id = first_new; id < t->size; id++)
		c->unlearnt[id] = seen[id] < needed;
	free(model_id);
	free(seen);
}

/* The code for capitals: whether the truecaser is right about a word, and if it is not, the word's pattern. */
typedef struct {
	double right, wrong, pattern_nats;
	Buffer guess;
} CaseCode;

static void code_case(CaseCode *code, Span written)
{
	size_t letters = 0, capitals = 0;

	for (size_t at = 0; at < written.size;) {
		const CodePoint c = unicode_next(written, &at);

		letters += unicode_is(c, UNICODE_UPPER | UNICODE_LOWER);
		capitals += unicode_is(c, UNICODE_UPPER);
	}
	if (span_equal(written, buffer_span(&code->guess))) {
		code->right += letters > 0;
		return;
	}
	const bool is_plain = capitals == letters || capitals == unicode_is(unicode_at(written, 0), UNICODE_UPPER);

	code->wrong++;
	code->pattern_nats += log(CASE_PATTERNS) + (is_plain ? 0 : (double)letters * M_LN2);
}

/* The rate of mistakes is fitted to the text, with the Krichevsky-Trofimov estimate. */
static double case_nats(const CaseCode *code)
{
	const double mistakes = (code->wrong + 0.5) / (code->right + code->wrong + 1);

	return code->pattern_nats - code->wrong * log(mistakes) - code->right * log(1 - mistakes);
}

double spelling_nats(Corpus *c, const Processor *p)
{
	const Truecaser *truecaser = p->tokenizer->truecaser;
	Example e = {0};
	CaseCode code = {0};
	double nats = 0;

	for (size_t record = 0; record < c->held_out.count; record++) {
		const Entry entry = c->held_out.at[record];

		corpus_sequence(c, p, entry, (Stretch){.to = entry.target + 1}, &e);
		example_hide_words(&e, c->unlearnt);
		const Id *words = corpus_ids(c, entry) + entry.source, *ids = e.target.ids.at + 1;

		for (uint32_t i = 0; i < entry.target; i++) {
			const Span written = bare_word(vocab_word(&c->words, words[i]));

			if (ids[i] == ID_UNK) {
				nats += unknown_word_nats(written);
			} else if (truecaser) {
				code.guess.count = 0;
				truecase(truecaser, &e.source, ids[i], example_token(&e, ids[i]),
				         i ? example_token(&e, ids[i - 1]) : (Span){0}, &code.guess);
				code_case(&code, written);
			}
		}
	}
	example_free(&e);
	free(code.guess.at);
	return nats + case_nats(&code);
}
