#include "data/batcher.h"

enum { SEGMENT_WORDS = 128, LEAD_WORDS = 24, COST_PER_TEXT = 96, COST_PER_PAIR = 256, PASS_ROWS = 432 };

/* A part and its lead fit the context. */
static uint32_t parts_of(const Batcher *b, Entry e)
{
	const uint32_t most = (uint32_t)MIN(SEGMENT_WORDS, model_context(b->model) / 4 * 3);

	return model_reads_any_length(b->model) && !e.source ? e.target / most + 1 : 1;
}

Batcher batcher_new(Corpus *c, const Model *m)
{
	const int most = m->settings.batch;

	return (Batcher){
		c, m, {0}, NEW(Example, 2 * most), {NEW(Sequence, most), NEW(Sequence, most)}, NEW(Sequence, most)};
}

void batcher_shuffle(Batcher *b, uint64_t epoch)
{
	Random random = random_keyed(b->model->settings.seed, hash_pair(hash_span(span_of("order")), epoch));

	b->segments.count = 0;
	for (uint32_t record = 0; record < b->corpus->train.count; record++)
		for (uint32_t part = 0; part < parts_of(b, b->corpus->train.at[record]); part++) {
			ARRAY_PUSH(b->segments, (Segment){record, part});
			const size_t other = random_below(&random, b->segments.count);

			b->segments.at[b->segments.count - 1] = b->segments.at[other];
			b->segments.at[other] = (Segment){record, part};
		}
}

static Sequence item_of(const Batcher *b, Segment segment, bool reversed, Example *e)
{
	const Entry entry = b->corpus->train.at[segment.record];
	const uint64_t predicted = entry.target + 1, parts = parts_of(b, entry);
	const uint32_t from = (uint32_t)(predicted * segment.part / parts);
	const uint32_t lead = MIN(from, (uint32_t)MIN(LEAD_WORDS, model_context(b->model) / 4));
	Sequence item =
		corpus_item(b->corpus, b->model, entry,
	                    (Stretch){from - lead, (uint32_t)(predicted * (segment.part + 1) / parts), reversed}, e);

	item.asked += (int)lead;
	return item;
}

/* A batch of long records is closed early, which bounds a step's memory, unless batcher_pass does that. */
int batcher_fill(Batcher *b, size_t first, int direction)
{
	const int most = b->model->settings.batch, each = model_takes_pairs(b->model) ? COST_PER_PAIR : COST_PER_TEXT;
	Example *examples = b->examples + direction * most;
	Sequence *items = b->items[direction];
	int count = 0;

	for (long cost = 0; count < most && (cost < (long)most * each || b->model->pretrained) &&
	                    first + (size_t)count < b->segments.count;
	     count++) {
		const Sequence item = items[count] =
			item_of(b, b->segments.at[first + (size_t)count], direction, &examples[count]);

		cost += item.source_length + item.to * model_row_cost(b->model, item.to / 2);
	}
	return count;
}

/* Shortens an item to the prefixes that fit in `*room` rows, from `position` on. The first of a pass always fits. */
static void fit_prefixes(const Model *m, Sequence *item, int position, int *room)
{
	const int end = item->to;

	item->from = item->to = MAX(item->asked, position);
	while (item->to < end && (*room == PASS_ROWS || model_row_cost(m, item->to) <= *room))
		*room -= model_row_cost(m, item->to++);
}

int batcher_pass(Batcher *b, int direction, int count, BatchPlace *at)
{
	int taken = 0;

	for (int room = PASS_ROWS; at->item < count; *at = (BatchPlace){at->item + 1, 0}) {
		const Sequence whole = b->items[direction][at->item];
		Sequence *item = &b->pass[taken];

		*item = whole;
		if (model_rereads(b->model))
			fit_prefixes(b->model, item, at->position, &room);
		else if (b->model->pretrained && (room -= whole.to) < 0 && taken)
			break;
		taken += item->from < item->to;
		at->position = item->to;
		if (item->to < whole.to)
			break;
	}
	return taken;
}

void batcher_free(Batcher *b)
{
	for (int i = 0; i < 2 * b->model->settings.batch; i++)
		example_free(&b->examples[i]);
	free(b->examples);
	free(b->items[0]);
	free(b->items[1]);
	free(b->pass);
	free(b->segments.at);
}
