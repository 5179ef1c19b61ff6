#include "layer/batch.h"

#include <assert.h>

#include "nn/ops.h"

static Batch *sources_of(const Batch *b)
{
	Sequence *sources = TAPE_NEW(b->tape, Sequence, b->count);

	for (int i = 0; i < b->count; i++) {
		const Sequence *pair = &b->sequences[i];

		sources[i] = (Sequence){.ids = pair->source,
		                        .to = pair->from <= MAX(0, pair->origin) ? pair->source_length : 0,
		                        .words = pair->words,
		                        .word_count = pair->word_count,
		                        .vectors = pair->vectors};
	}
	return batch_new(b->tape, sources, b->count, b->dropout);
}

Batch *batch_new(Tape *t, const Sequence *sequences, int count, DropoutRates dropout)
{
	Batch *b = TAPE_KEEP(t, Batch, .tape = t, .sequences = sequences, .count = count, .dropout = dropout);
	Interval *spans = TAPE_NEW(t, Interval, count);

	assert(count && !(sequences->cache && t->recording));
	for (int i = 0; i < count; i++) {
		spans[i] = (Interval){b->rows, b->rows + sequences[i].to - sequences[i].from};
		b->rows = spans[i].to;
	}
	Id *ids = TAPE_NEW(t, Id, b->rows);
	int *sequence = TAPE_NEW(t, int, b->rows), *positions = TAPE_NEW(t, int, b->rows);

	for (int i = 0; i < count; i++)
		for (int row = spans[i].from; row < spans[i].to; row++) {
			sequence[row] = i;
			positions[row] = sequences[i].from + row - spans[i].from;
			ids[row] = sequences[i].ids[positions[row]];
		}
	b->spans = spans;
	b->ids = ids;
	b->sequence = sequence;
	b->positions = positions;
	b->sources = sequences->source ? sources_of(b) : NULL;
	return b;
}

Span batch_word(const Batch *b, const Vocab *vocab, int row)
{
	const Sequence *s = &b->sequences[b->sequence[row]];

	if (b->ids[row] == ID_BOS || b->ids[row] == ID_EOS)
		return span_of("");
	return b->positions[row] < s->word_count ? s->words[b->positions[row]] : vocab_word(vocab, b->ids[row]);
}

Tensor *locked_dropout(const Batch *b, Tensor *x)
{
	return dropout(b->tape, x, b->dropout.hidden, b->sequence);
}

/* Gives a context with a range for each sequence: its fresh rows, after up to `keep` that its slot held. */
static Context with_past(const Batch *b, CacheSlot slot, Context fresh, int keep)
{
	if (!b->sequences->cache)
		return fresh;
	RowView *cached = TAPE_NEW(b->tape, RowView, b->count);
	Interval *ranges = TAPE_NEW(b->tape, Interval, b->count);
	int rows = 0;

	slot += b->first_slot;
	for (int i = 0; i < b->count; i++) {
		Cache *cache = b->sequences[i].cache;
		const int added = fresh.rows ? fresh.ranges[i].to - fresh.ranges[i].from : 0;

		if (added)
			cache_append(cache, slot, mat_rows(fresh.rows->value, fresh.ranges[i].from, added));
		cached[i] = cache_view(cache, slot, MIN(keep, INT32_MAX - added) + added, &b->tape->arena);
		ranges[i] = (Interval){rows, rows + cached[i].mat.rows};
		rows = ranges[i].to;
	}
	Tensor *shape = tape_constant(b->tape, mat_of(NULL, rows, cached->mat.cols));

	return (Context){.rows = shape, .ranges = ranges, .count = b->count, .cached = cached};
}

/* Gives each row the rows of its sequence from `before` rows before its own to `after` rows after it. A sequence's last
 * row is the last of its range.
 */
static Context for_each_row(const Batch *b, Context sequences, int before, int after)
{
	Interval *ranges = TAPE_NEW(b->tape, Interval, b->rows);
	RowView *cached = sequences.cached ? TAPE_NEW(b->tape, RowView, b->rows) : NULL;

	for (int row = 0; row < b->rows; row++) {
		const int i = b->sequence[row];
		const Interval all = sequences.ranges[i];
		const int64_t own = all.to - (b->spans[i].to - row);
		const Interval r = {(int)MAX(all.from, own - before), (int)MIN(all.to, own + after + 1)};

		ranges[row] = r;
		if (cached)
			cached[row] = view_part(sequences.cached[i], r.from - all.from, r.to - r.from, 0,
			                        sequences.rows->value.cols);
	}
	return (Context){.rows = sequences.rows, .ranges = ranges, .count = b->rows, .cached = cached};
}

Context kv_cache_append(const Batch *b, CacheSlot slot, Tensor *x, int window)
{
	const int before = window ? window - 1 : INT32_MAX;

	return for_each_row(b, with_past(b, slot, batch_context(b, x), before), before, 0);
}

Context batch_window(const Batch *b, CacheSlot slot, Tensor *x, int window, bool centred)
{
	if (!centred)
		return kv_cache_append(b, slot, x, window);
	return for_each_row(b, batch_context(b, x), window ? (window - 1) / 2 : INT32_MAX,
	                    window ? window / 2 : INT32_MAX);
}

Context source_cache(const Batch *b, CacheSlot slot, Context fresh)
{
	return for_each_row(b, with_past(b, slot, fresh, INT32_MAX), INT32_MAX, INT32_MAX);
}

void state_read(const Batch *b, CacheSlot slot, int sequence, Mat state)
{
	Cache *cache = b->sequences[sequence].cache;
	const Mat kept = cache ? cache_view(cache, b->first_slot + slot, 1, NULL).mat : (Mat){0};

	if (kept.data)
		mat_copy(state, kept);
	else
		mat_fill(state, 0);
}

void state_write(const Batch *b, CacheSlot slot, int sequence, Mat state)
{
	if (b->sequences[sequence].cache)
		cache_replace(b->sequences[sequence].cache, b->first_slot + slot, state);
}
