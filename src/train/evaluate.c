#include "train/evaluate.h"

#include "infer/network_predictor.h"
#include "infer/ngram_predictor.h"
#include "token/piece_tokenizer.h"

static size_t stride_for(Entries records, uint64_t most_tokens)
{
	uint64_t tokens = 0;

	for (size_t i = 0; most_tokens && i < records.count; i++)
		tokens += records.at[i].target + 1;
	return most_tokens ? tokens / most_tokens + 1 : 1;
}

static void add_scores(const Tokenizer *t, const ScoreBatch *batch, Evaluation e, LossStats *stats)
{
	const TargetScore *score = batch->scores.at;
	bool right = false; /* the word so far */

	for (const Sequence *s = batch->sequences; s < batch->sequences + batch->count; s++)
		for (Position at = {.sequence = s, .index = s->asked}; at.index < s->to; at.index++, score++) {
			const Id target = position_target(at);
			const bool continues =
				e.by_word && t->cuts_words && piece_continues_word(t, s->ids[at.index], target);
			const bool was_counted = continues && right;

			right = (right || !continues) && score->best && target != t->unk;
			loss_stats_add(stats, (LossStats){.loss = -log((double)score->probability),
			                                  .right = right - was_counted,
			                                  .count = !continues});
			if (e.visit)
				e.visit(e.context, at, *score);
		}
}

LossStats evaluate(const Model *m, Corpus *c, Evaluation e)
{
	const size_t stride = stride_for(e.records, e.most_tokens) * (size_t)MAX(e.parts, 1);
	Predictor *p = e.without_mix ? network_predictor_new(m) : mix_predictor_new(network_predictor_new(m), &m->mix);
	ScoreBatch *batch = NEW(ScoreBatch, 1);
	LossStats stats = {0};

	for (int direction = 0; direction < task_directions(p->processor->task); direction++)
		for (size_t next = (size_t)e.part; next < e.records.count;) {
			for (score_batch_clear(batch); !score_batch_is_full(batch, p) && next < e.records.count;
			     next += stride) {
				const Entry entry = e.records.at[next];
				const Stretch part = {.to = (uint32_t)MIN(entry.target + 1,
				                                          e.most_tokens ? e.most_tokens : UINT32_MAX),
				                      .reversed = direction};
				Example *example = &batch->examples[batch->count];

				score_batch_add(batch, corpus_sequence(c, p->processor, entry, part, example));
				example_hide_words(example, e.records.at == c->held_out.at ? c->unlearnt : NULL);
			}
			score_batch_run(batch, p, true);
			add_scores(p->processor->target_tokenizer, batch, e, &stats);
		}
	score_batch_free(batch);
	free(batch);
	p->free(p);
	return stats;
}

LossStats evaluate_held_out_part(const Model *m, Corpus *c, int part, int parts)
{
	LossStats stats =
		evaluate(m, c, (Evaluation){.records = c->held_out, .by_word = true, .part = part, .parts = parts});

	if (!part)
		stats.loss += task_directions(m->network.processor.task) * c->spelling_nats;
	return stats;
}

LossStats evaluate_held_out(const Model *m, Corpus *c)
{
	return evaluate_held_out_part(m, c, 0, 1);
}
