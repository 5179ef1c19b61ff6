#include "train/mix.h"

#include "ngram/kneser_ney.h"
#include "train/evaluate.h"

#define USUAL_SHARE 0.25

enum { FITTING_TOKENS = 12000, ROUNDS = 30, PRIOR_TOKENS = 10 /* that vote for the usual share */ };

static void add_records(KneserNey *k, const Id *model_ids, Corpus *c, Entries records)
{
	IdList words = {0};

	for (size_t i = 0; i < records.count; i++, words.count = 0) {
		const Id *ids = corpus_ids(c, records.at[i]);

		for (uint32_t j = 0; j < records.at[i].target; j++)
			ARRAY_PUSH(words, model_ids[ids[j]]);
		kneser_ney_add(k, words.at, words.count);
	}
	free(words.at);
}

void mix_estimate(Model *m, Corpus *c, bool all)
{
	if (!m->training.mix)
		return;
	const size_t budget = (size_t)m->training.mix_budget;
	KneserNey *k = kneser_ney_new(m->training.mix, budget);
	Id *model_ids = NEW(Id, c->counts.count);

	for (Id id = ID_FIRST_WORD; id < c->counts.count; id++)
		model_ids[id] =
			vocab_find(m->network.processor.tokenizer->words, vocab_word(&c->words, c->counts.at[id].bare));
	backoff_free(m->mix.ngrams);
	add_records(k, model_ids, c, c->train);
	if (all)
		add_records(k, model_ids, c, c->held_out);
	free(model_ids);
	m->mix.ngrams = kneser_ney_finish(k, vocab_size(m->network.processor.tokenizer->words), true);
}

typedef struct {
	float network, ngrams;
	int matched;
} Rivals;

typedef struct {
	const Backoff *ngrams;
	ARRAY(Rivals) tokens;
} Fitting;

static void note_token(void *context, Position at, TargetScore score)
{
	Fitting *f = context;
	const size_t length = (size_t)at.index + 1;

	ARRAY_PUSH(f->tokens, (Rivals){score.probability,
	                               backoff_probability(f->ngrams, at.sequence->ids, length, position_target(at)),
	                               backoff_matched(f->ngrams, at.sequence->ids, length)});
}

/* Expectation maximisation (Jelinek and Mercer, 1980): a share becomes the n-grams' mean part in the mix. */
static float best_share(const Fitting *f, int matched)
{
	double share = USUAL_SHARE;

	for (int round = 0; round < ROUNDS; round++) {
		double sum = USUAL_SHARE * PRIOR_TOKENS, count = PRIOR_TOKENS;

		for (size_t i = 0; i < f->tokens.count; i++) {
			const Rivals r = f->tokens.at[i];

			if (r.matched == matched) {
				sum += share * r.ngrams / (share * r.ngrams + (1 - share) * r.network);
				count++;
			}
		}
		share = sum / count;
	}
	return (float)share;
}

void mix_fit(Model *m, Corpus *c)
{
	Fitting f = {m->mix.ngrams, {0}};

	if (!f.ngrams)
		return;
	evaluate(m, c,
	         (Evaluation){c->held_out, FITTING_TOKENS, .without_mix = true, .visit = note_token, .context = &f});
	for (int matched = 0; matched < backoff_order(f.ngrams); matched++)
		m->mix.shares[matched] = best_share(&f, matched);
	free(f.tokens.at);
}
