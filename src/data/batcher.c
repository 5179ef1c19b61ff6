#include "data/batcher.h"

enum { SEGMENT_WORDS = 128, LEAD_WORDS = 24, COST_PER_TEXT = 96, COST_PER_PAIR = 256 };
enum { ATTENTION_CELLS = 1 << 21 }; /* target positions times source words, in one micro-batch */

/* A part and its lead fit the context. */
static uint32_t parts_of(const Network *n, Entry e)
{
	const uint32_t most = (uint32_t)MIN(SEGMENT_WORDS, n->context / 4 * 3);

	return n->processor.max_words == MAX_TEXT_WORDS && !e.source ? e.target / most + 1 : 1;
}

size_t batcher_segments(const Corpus *c, const Network *n)
{
	size_t count = 0;

	for (size_t i = 0; i < c->train.count; i++)
		count += parts_of(n, c->train.at[i]);
	return count;
}

static long cost_per_record(const Network *n)
{
	return task_takes_pairs(n->processor.task) ? COST_PER_PAIR : COST_PER_TEXT;
}

double batcher_fullness(const Corpus *c, const Network *n)
{
	return n->micro_batch ? 1
	                      : MIN(1, (double)cost_per_record(n) * (double)batcher_segments(c, n) / (double)c->tokens);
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

	if (b->segments.count && b->epoch == epoch)
		return;
	b->epoch = epoch;
	b->segments.count = 0;
	for (uint32_t record = 0; record < b->corpus->train.count; record++)
		for (uint32_t part = 0; part < parts_of(b->network, b->corpus->train.at[record]); part++) {
			ARRAY_PUSH(b->segments, (Segment){record, part});
			const size_t other = random_below(&random, b->segments.count);

			b->segments.at[b->segments.count - 1] = b->segments.at[other];
			b->segments.at[other] = (Segment){record, part};
		}
}

/* The positions of a segment's target, of which the first `*lead` are not scored. */
static Stretch stretch_of(const Batcher *b, Segment segment, uint32_t *lead)
{
	const Entry entry = b->corpus->train.at[segment.record];
	const uint64_t predicted = entry.target + 1, parts = parts_of(b->network, entry);
	const uint32_t from = (uint32_t)(predicted * segment.part / parts);

	*lead = MIN(from, (uint32_t)MIN(LEAD_WORDS, b->network->context / 4));
	return (Stretch){.from = from - *lead, .to = (uint32_t)(predicted * (segment.part + 1) / parts)};
}

/* A batch of long records is closed early, which bounds a step's memory, unless batcher_micro_batch does that. */
static BatchSize draw_cards(Batcher *b, size_t first)
{
	const Network *n = b->network;
	const long limit = b->size * cost_per_record(n);
	BatchSize size = {0};
	long total = 0;

	b->cards.count = 0;
	for (size_t i = first; i < b->segments.count && size.segments < b->size && (total < limit || n->micro_batch);
	     i++) {
		uint32_t lead;
		const Segment segment = b->segments.at[i];
		const Stretch part = stretch_of(b, segment, &lead);
		const long source = b->corpus->train.at[segment.record].source;
		const int fed =
			(int)(part.to - part.from) - task_gives_labels(n->processor.task); /* labels have no eos */
		const long cost = source + (source > 0) + (long)fed * network_row_cost(n, fed / 2);

		ARRAY_PUSH(b->cards, (Card){.segment = segment, .cost = cost, .place = size.segments++});
		size.tokens += fed - (int)lead;
		total += cost;
	}
	return size;
}

static int costliest_first(const void *first, const void *second)
{
	const Card *a = first, *b = second;

	return a->cost != b->cost ? (a->cost < b->cost ? 1 : -1) : a->place - b->place;
}

static int in_first_order(const void *first, const void *second)
{
	return ((const Card *)first)->place - ((const Card *)second)->place;
}

/* Each segment, from the costliest down, goes to the worker that has least so far. */
BatchSize batcher_deal(Batcher *b, size_t first, int worker, int workers)
{
	const BatchSize size = draw_cards(b, first);
	long *loads = NEW(long, workers);

	qsort(b->cards.at, b->cards.count, sizeof(Card), costliest_first);
	b->cards.count = 0;
	for (int i = 0; i < size.segments; i++) {
		int idlest = 0;

		for (int other = 1; other < workers; other++)
			idlest = loads[other] < loads[idlest] ? other : idlest;
		loads[idlest] += b->cards.at[i].cost;
		if (idlest == worker)
			b->cards.at[b->cards.count++] = b->cards.at[i];
	}
	qsort(b->cards.at, b->cards.count, sizeof(Card), in_first_order);
	free(loads);
	return size;
}

int batcher_fill(Batcher *b, int direction)
{
	for (size_t i = 0; i < b->cards.count; i++) {
		uint32_t lead;
		const Segment segment = b->cards.at[i].segment;
		Stretch part = stretch_of(b, segment, &lead);
		Sequence *sequence = &b->sequences[direction][i];

		part.reversed = direction;
		*sequence = corpus_sequence(b->corpus, &b->network->processor, b->corpus->train.at[segment.record],
		                            part, b->examples + direction * b->size + i);
		sequence->asked += (int)lead;
	}
	return (int)b->cards.count;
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
	free(b->cards.at);
}
