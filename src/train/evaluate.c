#include "train/evaluate.h"

static size_t stride_for(Entries records, uint64_t most_tokens)
{
	uint64_t tokens = 0;

	for (size_t i = 0; most_tokens && i < records.count; i++)
		tokens += records.at[i].target + 1;
	return most_tokens ? tokens / most_tokens + 1 : 1;
}

static void tally_batch(const Corpus *c, const Targets *batch, LossStats *tally, TokenVisitor *visit, void *context)
{
	const TargetScore *v = batch->scores.at;

	for (const Sequence *item = batch->items; item < batch->items + batch->count; item++)
		for (int position = item->asked; position < item->to; position++, v++) {
			if (c->unlearnt && c->unlearnt[item->ids[position + 1]])
				continue;
			loss_stats_add(tally, (LossStats){-log((double)v->probability), v->best, 1});
			if (visit)
				visit(context, item, position, *v);
		}
}

LossStats evaluate(const Model *m, Tape *t, Corpus *c, Entries records, uint64_t most_tokens, TokenVisitor *visit,
                   void *context)
{
	const size_t stride = stride_for(records, most_tokens);
	Targets batch = {0};
	LossStats tally = {0};

	for (int direction = 0; direction < model_directions(m); direction++)
		for (size_t next = 0; next < records.count;) {
			for (batch.count = 0; targets_have_room(&batch, m) && next < records.count;
			     batch.count++, next += stride) {
				const Entry entry = records.at[next];
				const Stretch part = {
					0, (uint32_t)MIN(entry.target + 1, most_tokens ? most_tokens : UINT32_MAX),
					direction};

				batch.items[batch.count] = corpus_item(c, m, entry, part, &batch.examples[batch.count]);
			}
			targets_judge(&batch, m, t, true);
			tally_batch(c, &batch, &tally, visit, context);
		}
	targets_free(&batch);
	return tally;
}
