#include "layer/batch.h"

#include <assert.h>

#include "nn/ops.h"

static void memo_set(CacheSlot *memo, const float *values, size_t count)
{
	ARRAY_RESERVE(*memo, count);
	if (count)
		memcpy(memo->at, values, count * sizeof *values);
	memo->count = count;
}

static CacheSlot *memo_of(Cache *s, size_t index)
{
	while (s->count <= index)
		ARRAY_PUSH(*s, (CacheSlot){0});
	return &s->at[index];
}

void state_copy(Cache *to, const Cache *from)
{
	for (size_t i = 0; i < MAX(from->count, to->count); i++) {
		const CacheSlot memo = i < from->count ? from->at[i] : (CacheSlot){0};

		memo_set(memo_of(to, i), memo.at, memo.count);
	}
}

void state_free(Cache *s)
{
	for (size_t i = 0; i < s->count; i++)
		free(s->at[i].at);
	free(s->at);
	*s = (Cache){0};
}

Batch batch_begin(Tape *t, const Sequence *items, int count)
{
	Interval *sequences = TAPE_NEW(t, Interval, count);
	int rows = 0;

	for (int i = 0; i < count; i++) {
		sequences[i].from = rows;
		sequences[i].to = rows += items[i].to - items[i].from;
	}
	Id *ids = TAPE_NEW(t, Id, rows);
	int *sequence = TAPE_NEW(t, int, rows);

	for (int i = 0; i < count; i++)
		for (int row = sequences[i].from; row < sequences[i].to; row++) {
			ids[row] = items[i].ids[items[i].from + row - sequences[i].from];
			sequence[row] = i;
		}
	return (Batch){t, items, count, sequences, rows, ids, sequence, 0};
}

Batch batch_of_sources(const Batch *p)
{
	Sequence *items = TAPE_NEW(p->tape, Sequence, p->count);

	for (int i = 0; i < p->count; i++) {
		const Sequence *pair = &p->items[i];

		items[i] = (Sequence){.ids = pair->source,
		                      .to = pair->from == 0 ? pair->source_length : 0,
		                      .words = pair->words,
		                      .word_count = pair->word_count,
		                      .vectors = pair->vectors};
	}
	return batch_begin(p->tape, items, p->count);
}

Span batch_word(const Batch *p, const Vocab *vocab, int row)
{
	const Sequence *item = &p->items[p->sequence[row]];
	const int position = batch_position(p, row);

	if (p->ids[row] == ID_BOS || p->ids[row] == ID_EOS)
		return span_of("");
	return position < item->word_count ? item->words[position] : vocab_word(vocab, p->ids[row]);
}

static bool has_state(const Batch *p)
{
	assert(!(p->items[0].state && p->tape->recording));
	return p->items[0].state;
}

/* Appends to a memo, and gives the last `keep` of its earlier rows with the new ones. Older rows go now and then. */
static Mat memo_append(CacheSlot *memo, Mat added, int keep)
{
	const size_t cols = (size_t)added.cols, kept = MIN(memo->count / cols, (size_t)keep) * cols;

	if (memo->count > 2 * kept) {
		memmove(memo->at, memo->at + memo->count - kept, kept * sizeof *memo->at);
		memo->count = kept;
	}
	memo->count += mat_size(added);
	ARRAY_RESERVE(*memo, memo->count);
	const Mat rows =
		mat_of(memo->at + memo->count - mat_size(added) - kept, (int)(kept / cols) + added.rows, added.cols);

	mat_copy(mat_rows(rows, rows.rows - added.rows, added.rows), added);
	return rows;
}

/* Each item's `fresh` rows of x, after up to `keep` remembered ones, where its state holds them. */
static const Mat *append_each(Batch *p, Mat x, const Interval *fresh, int keep)
{
	const size_t index = p->memos++;
	Mat *rows = TAPE_NEW(p->tape, Mat, p->count);

	for (int i = 0; i < p->count; i++)
		rows[i] = memo_append(memo_of(p->items[i].state, index),
		                      mat_rows(x, fresh[i].from, fresh[i].to - fresh[i].from), keep);
	return rows;
}

const Mat *remember(Batch *p, Mat x)
{
	return has_state(p) ? append_each(p, x, p->sequences, INT32_MAX) : NULL;
}

/* The items' rows, as a context with a range for each item. */
static Context with_past(Batch *p, Tensor *x, const Interval *fresh, int keep)
{
	if (!has_state(p))
		return (Context){x, fresh, p->count, NULL};
	const Mat *apart = append_each(p, x->value, fresh, keep);
	Interval *ranges = TAPE_NEW(p->tape, Interval, p->count);
	int rows = 0;

	for (int i = 0; i < p->count; i++) {
		ranges[i].from = rows;
		ranges[i].to = rows += apart[i].rows;
	}
	return (Context){tape_constant(p->tape, mat_of(NULL, rows, x->value.cols)), ranges, p->count, apart};
}

/* Gives each row of the pass the rows of its item: all of them, or with a `reach` that many up to its own. */
static Context for_each_row(const Batch *p, Context items, int reach)
{
	Interval *ranges = TAPE_NEW(p->tape, Interval, p->rows);
	Mat *apart = items.apart ? TAPE_NEW(p->tape, Mat, p->rows) : NULL;

	for (int row = 0; row < p->rows; row++) {
		const int i = p->sequence[row];
		const Interval all = items.ranges[i];
		const int to = all.to - (p->sequences[i].to - 1 - row);

		ranges[row] = reach ? (Interval){MAX(all.from, to - reach), to} : all;
		if (apart)
			apart[row] = mat_rows(items.apart[i], ranges[row].from - all.from,
			                      ranges[row].to - ranges[row].from);
	}
	return (Context){items.rows, ranges, p->rows, apart};
}

Context recall_apart(Batch *p, Tensor *x, int window)
{
	const int reach = window ? window : INT32_MAX;

	return for_each_row(p, with_past(p, x, p->sequences, reach - 1), reach);
}

Context recall(Batch *p, Tensor *x, int window)
{
	const int reach = window ? window : INT32_MAX;
	const Context items = with_past(p, x, p->sequences, reach - 1);

	if (items.apart) {
		items.rows->value = tape_mat(p->tape, items.rows->value.rows, x->value.cols);
		for (int i = 0; i < p->count; i++)
			mat_copy(mat_rows(items.rows->value, items.ranges[i].from, items.apart[i].rows),
			         items.apart[i]);
	}
	return for_each_row(p, context_with(items, items.rows), reach);
}

Context recall_source(Batch *p, const Batch *sources, Tensor *x)
{
	return for_each_row(p, with_past(p, x, sources->sequences, INT32_MAX), 0);
}

Tensor *recall_aligned(Batch *p, Tensor *x, const Interval *units)
{
	if (!has_state(p)) {
		int *index = TAPE_NEW(p->tape, int, p->rows);

		for (int row = 0; row < p->rows; row++)
			index[row] = units[p->sequence[row]].from + batch_position(p, row);
		return gather(p->tape, x, index, p->rows, 1);
	}
	const size_t index = p->memos++, cols = (size_t)x->value.cols;
	const Mat rows = tape_mat(p->tape, p->rows, x->value.cols);

	assert(x->value.stride == x->value.cols);
	for (int i = 0; i < p->count; i++) {
		const Sequence *item = &p->items[i];
		CacheSlot *memo = memo_of(item->state, index);

		if (item->from == 0)
			memo_set(memo, mat_row(x->value, units[i].from), (size_t)(units[i].to - units[i].from) * cols);
		memcpy(mat_row(rows, p->sequences[i].from), memo->at + (size_t)item->from * cols,
		       (size_t)(item->to - item->from) * cols * sizeof(float));
	}
	return tape_constant(p->tape, rows);
}

float *const *pass_notes(Batch *p, const int *sizes)
{
	const size_t index = p->memos++;
	float **notes = TAPE_NEW(p->tape, float *, p->count);

	for (int i = 0; i < p->count; i++) {
		CacheSlot *memo = has_state(p) ? memo_of(p->items[i].state, index) : NULL;

		if (memo && !memo->count)
			memo_set(memo, tape_zeros(p->tape, 1, sizes[i]).data, (size_t)sizes[i]);
		notes[i] = memo ? memo->at : tape_zeros(p->tape, 1, sizes[i]).data;
	}
	return notes;
}

Tensor *pass_recur(Batch *p, Tensor *inputs, Tensor *u, Cell cell)
{
	Recurrence r = {.cell = cell, .runs = p->sequences, .count = p->count};

	if (!has_state(p))
		return recur(p->tape, inputs, u, r);
	const size_t index = p->memos++;

	r.carry = tape_zeros(p->tape, p->count, 2 * u->value.cols);
	for (int i = 0; i < p->count; i++) {
		const CacheSlot *memo = memo_of(p->items[i].state, index);

		if (memo->count)
			memcpy(mat_row(r.carry, i), memo->at, memo->count * sizeof *memo->at);
	}
	Tensor *h = recur(p->tape, inputs, u, r);

	for (int i = 0; i < p->count; i++)
		memo_set(&p->items[i].state->at[index], mat_row(r.carry, i), (size_t)r.carry.cols);
	return h;
}
