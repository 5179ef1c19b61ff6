#include "data/batcher.h"

enum { SEGMENT_WORDS = 128, LEAD_WORDS = 24, COST_PER_TEXT = 96, COST_PER_PAIR = 256 };
enum { ATTENTION_CELLS = 1 << 21 }; /* target positions times source words, in one micro-batch */

/* A part and its lead fit the context. */
static uint32_t parts_of(const Batcher *b, Entry e)
{
	const uint32_t most = (uint32_t)MIN(SEGMENT_WORDS, b->network->context / 4 * 3);

	return b->network->processor.max_words == MAX_TEXT_WORDS && !e.source ? e.target / most + 1 : 1;
}

Batcher batcher_new(Corpus *c, const Network *n, int most, uint64_t seed)
{
	return (Batcher){.corpus = c,
	                 .network = n,
	                 .size = most,
	                 .seed = seed,
	                 .examples = NEW(Example, 2 * most),
	                 .sequences = {NEW(Sequence, most), NEW(Sequence, most)},
	                 .micro_batch = NEW(Sequence, most)};
}

void batcher_shuffle(Batcher *b, uint64_t epoch)
{
	Random random = random_keyed(b->seed, hash_pair(hash_span(span_of("order")), epoch));

	b->segments.count = 0;
	for (uint32_t record = 0; record < b->corpus->train.count; record++)
		for (uint32_t part = 0; part < parts_of(b, b->corpus->train.at[record]); part++) {
			ARRAY_PUSH(b->segments, (Segment){record, part});
			const size_t other = random_below(&random, b->segments.count);

			b->segments.at[b->segments.count - 1] = b->segments.at[other];
			b->segments.at[other] = (Segment){record, part};
		}
}

static Sequence sequence_of(const Batcher *b, Segment segment, bool reversed, Example *e)
{
	const Entry entry = b->corpus->train.at[segment.record];
	const uint64_t predicted = entry.target + 1, parts = parts_of(b, entry);
	const uint32_t from = (uint32_t)(predicted * segment.part / parts);
	const uint32_t lead = MIN(from, (uint32_t)MIN(LEAD_WORDS, b->network->context / 4));
	Sequence sequence = corpus_sequence(
		b->corpus, &b->network->processor, entry,
		(Stretch){from - lead, (uint32_t)(predicted * (segment.part + 1) / parts), reversed}, e);

	sequence.asked += (int)lead;
	return sequence;
}

/* A batch of long records is closed early, which bounds a step's memory, unless batcher_micro_batch does that. */
int batcher_fill(Batcher *b, size_t first, int direction)
{
	const int most = b->size, each = task_takes_pairs(b->network->processor.task) ? COST_PER_PAIR : COST_PER_TEXT;
	Example *examples = b->examples + direction * most;
	Sequence *sequences = b->sequences[direction];
	int count = 0;

	for (long cost = 0; count < most && (cost < (long)most * each || b->network->micro_batch) &&
	                    first + (size_t)count < b->segments.count;
	     count++) {
		const Sequence sequence = sequences[count] =
			sequence_of(b, b->segments.at[first + (size_t)count], direction, &examples[count]);

		cost += sequence.source_length + sequence.to * network_row_cost(b->network, sequence.to / 2);
	}
	return count;
}

/* Shortens a sequence to the prefixes that fit in `*rows_left` rows, from `position` on. The first of a micro-batch
 * always fits. */
static void fit_prefixes(const Network *n, Sequence *sequence, int position, int *rows_left)
{
	const int end = sequence->to;

	sequence->from = sequence->to = MAX(sequence->asked, position);
	while (sequence->to < end && (*rows_left == n->micro_batch || network_row_cost(n, sequence->to) <= *rows_left))
		*rows_left -= network_row_cost(n, sequence->to++);
}

/* Takes whole pairs while their attention fits. A pair that does not fit alone comes in pieces, each with a lead and
 * the whole source. A piece's origin is negative: its text began that far before its first id.
 */
static int fit_pairs(Batcher *b, int count, BatchPlace *at)
{
	int taken = 0;

	for (long rows = 0, widest = 0; at->sequence < count; *at = (BatchPlace){.sequence = at->sequence + 1}) {
		Sequence s = b->sequences[0][at->sequence];
		const int start = MAX(0, at->position - LEAD_WORDS), end = s.to;

		rows += end - start;
		widest = MAX(widest, s.source_length);
		if (taken && rows * widest > ATTENTION_CELLS)
			break;
		s.ids += start;
		s.origin = -start;
		s.asked = at->position - start;
		s.to = MIN(end - start, ATTENTION_CELLS / s.source_length);
		b->micro_batch[taken++] = s;
		at->position = start + s.to;
		if (at->position < end)
			break;
	}
	return taken;
}

int batcher_micro_batch(Batcher *b, int direction, int count, BatchPlace *at)
{
	int taken = 0;

	if (b->network->processor.task == TASK_SEQ2SEQ && !b->network->micro_batch)
		return fit_pairs(b, count, at);
	for (int rows_left = b->network->micro_batch; at->sequence < count; *at = (BatchPlace){at->sequence + 1, 0}) {
		const Sequence whole = b->sequences[direction][at->sequence];
		Sequence *sequence = &b->micro_batch[taken];

		*sequence = whole;
		if (b->network->bidirectional)
			fit_prefixes(b->network, sequence, at->position, &rows_left);
		else if (b->network->micro_batch && (rows_left -= whole.to + whole.source_length) < 0 && taken)
			break;
		taken += sequence->from < sequence->to;
		at->position = sequence->to;
		if (sequence->to < whole.to)
			break;
	}
	return taken;
}

void batcher_free(Batcher *b)
{
	for (int i = 0; i < 2 * b->size; i++)
		example_free(&b->examples[i]);
	free(b->examples);
	free(b->sequences[0]);
	free(b->sequences[1]);
	free(b->micro_batch);
	free(b->segments.at);
}
