#include "nn/attention.h"

#include <assert.h>

#include "kernel/softmax.h"
#include "nn/ops.h"

Context context_columns(Tape *t, Context c, int from, int count)
{
	RowView *cached = c.cached ? TAPE_NEW(t, RowView, c.count) : NULL;

	for (int i = 0; cached && i < c.count; i++)
		cached[i] = view_part(c.cached[i], 0, c.cached[i].mat.rows, from, count);
	return (Context){
		.rows = columns(t, c.rows, from, count), .ranges = c.ranges, .count = c.count, .cached = cached};
}

Context context_copied(Tape *t, Context c)
{
	if (!c.cached)
		return c;
	const Mat rows = tape_mat(t, c.rows->value.rows, c.rows->value.cols);

	for (int i = 0, row = 0; i < c.count; i++)
		for (row = MAX(row, c.ranges[i].from); row < c.ranges[i].to; row++)
			memcpy(mat_row(rows, row), view_row(c.cached[i], row - c.ranges[i].from),
			       sizeof(float) * (size_t)rows.cols);
	return context_with(c, tape_constant(t, rows));
}

Tensor *context_at(Tape *t, Context c, const int *offsets)
{
	if (c.cached) {
		const Mat rows = tape_mat(t, c.count, c.rows->value.cols);

		for (int i = 0; i < c.count; i++)
			memcpy(mat_row(rows, i), view_row(c.cached[i], offsets[i]), sizeof(float) * (size_t)rows.cols);
		return tape_constant(t, rows);
	}
	int *index = TAPE_NEW(t, int, c.count);

	for (int i = 0; i < c.count; i++)
		index[i] = c.ranges[i].from + offsets[i];
	return gather(t, c.rows, index, c.count, 1);
}

Tensor *context_ends(Tape *t, Context c, bool last)
{
	int *offsets = TAPE_NEW(t, int, c.count);

	for (int i = 0; i < c.count; i++)
		offsets[i] = last ? c.ranges[i].to - c.ranges[i].from - 1 : 0;
	return context_at(t, c, offsets);
}

static AttentionRanges ranges_of(Attention a, Context c, float scale)
{
	return (AttentionRanges){c.ranges, a.heads, a.kv_heads ? a.kv_heads : a.heads, scale, c.cached};
}

static AttentionRanges key_ranges(Attention a)
{
	const Mat queries = a.queries->value;
	const AttentionRanges r =
		ranges_of(a, a.keys, a.scale > 0 ? a.scale : sqrtf((float)a.heads / (float)queries.cols));

	assert(queries.rows == a.keys.count && queries.cols * r.kv_heads == a.keys.rows->value.cols * r.heads);
	return r;
}

static void scores_backward(Tape *t, const Node *op)
{
	const Tensor *queries = op->in[0], *keys = op->in[1];
	const AttentionRanges *ranges = op->detail;

	(void)t;
	attention_read(queries->grad, op->out->grad, keys->value, *ranges);
	attention_spread(keys->grad, op->out->grad, queries->value, *ranges);
}

static Tensor *scores_of(Tape *t, Attention a)
{
	AttentionRanges *ranges = TAPE_NEW(t, AttentionRanges, 1);
	int widest = 1;

	*ranges = key_ranges(a);
	for (int i = 0; i < a.keys.count; i++)
		widest = MAX(widest, a.keys.ranges[i].to - a.keys.ranges[i].from);
	Tensor *scores = tape_tensor(t, a.keys.count, a.heads * widest);

	attention_clear(scores->value, *ranges);
	attention_dot(scores->value, a.queries->value, a.keys.rows->value, *ranges);
	return tape_record(t, (Node){scores_backward, scores, {a.queries, a.keys.rows}, ranges});
}

Tensor *attention_scores(Tape *t, Tensor *queries, Context keys)
{
	return scores_of(t, (Attention){.queries = queries, .keys = keys, .heads = 1});
}

static void softmax_backward(Tape *t, const Node *op)
{
	(void)t;
	mat_softmax_backward(op->in[0]->grad, op->out->grad, op->out->value, *(const int *)op->detail);
}

Tensor *softmax(Tape *t, Tensor *scores, int heads)
{
	Tensor *weights = tape_tensor(t, scores->value.rows, scores->value.cols);

	assert(scores->value.cols % heads == 0);
	mat_softmax(weights->value, scores->value, heads);
	return tape_record(t, (Node){softmax_backward, weights, {scores}, TAPE_KEEP(t, int, heads)});
}

static void apply_backward(Tape *t, const Node *op)
{
	const Tensor *weights = op->in[0], *values = op->in[1];
	const AttentionRanges *ranges = op->detail;

	(void)t;
	attention_dot(weights->grad, op->out->grad, values->value, *ranges);
	attention_spread(values->grad, weights->value, op->out->grad, *ranges);
}

static Tensor *apply(Tape *t, Tensor *weights, Attention a)
{
	AttentionRanges *ranges = TAPE_NEW(t, AttentionRanges, 1);

	*ranges = ranges_of(a, a.values, 1);
	assert(weights->value.rows == a.values.count);
	Tensor *y = tape_tensor(t, a.values.count, a.values.rows->value.cols / ranges->kv_heads * a.heads);

	mat_fill(y->value, 0);
	attention_read(y->value, weights->value, a.values.rows->value, *ranges);
	return tape_record(t, (Node){apply_backward, y, {weights, a.values.rows}, ranges});
}

Tensor *attention_apply(Tape *t, Tensor *weights, Context values)
{
	return apply(t, weights, (Attention){.values = values, .heads = 1});
}

static AttentionOperands values_of(const Node *op)
{
	return (AttentionOperands){op->in[0]->value, op->in[1]->value, op->in[2]->value, op->out->value};
}

static void fused_backward(Tape *t, const Node *op)
{
	(void)t;
	fused_attention(values_of(op),
	                &(AttentionOperands){op->in[0]->grad, op->in[1]->grad, op->in[2]->grad, op->out->grad},
	                *(const FusedAttention *)op->detail);
}

static Tensor *fused(Tape *t, Attention a)
{
	const FusedAttention *how = TAPE_KEEP(
		t, FusedAttention, .keys = key_ranges(a), .values = ranges_of(a, a.values, 1),
		.dropout = {(float)a.dropout, a.dropout > 0 ? random_bits(&t->random) : 0, NULL}, .bias = a.by_distance,
		.precision = t->precision == PRECISION_8 ? PRECISION_16 : PRECISION_32);
	const Node op = {fused_backward,
	                 tape_tensor(t, a.keys.count, a.queries->value.cols),
	                 {a.queries, a.keys.rows, a.values.rows},
	                 how};

	assert(a.values.rows->value.cols == a.keys.rows->value.cols);
	fused_attention(values_of(&op), NULL, *how);
	return tape_record(t, op);
}

Attended attention(Tape *t, Attention a)
{
	if (!a.keep_weights && !a.bias)
		return (Attended){.output = fused(t, a)};
	assert(!a.by_distance.value.data);
	Tensor *scores = a.bias ? add(t, scores_of(t, a), 1, a.bias) : scores_of(t, a);
	Tensor *weights = softmax(t, scores, a.heads);

	return (Attended){
		.output = apply(t, dropout(t, weights, a.dropout, NULL), a), .scores = scores, .weights = weights};
}
