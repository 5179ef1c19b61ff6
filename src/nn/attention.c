#include "nn/attention.h"

#include "kernel/attention.h"
#include "kernel/rows.h"
#include "kernel/self_attention.h"
#include "kernel/softmax.h"
#include "nn/ops.h"

Context context_columns(Tape *t, Context c, int from, int count)
{
	Mat *apart = c.apart ? TAPE_NEW(t, Mat, c.count) : NULL;

	for (int i = 0; apart && i < c.count; i++)
		apart[i] = mat_cols(c.apart[i], from, count);
	return (Context){columns(t, c.rows, from, count), c.ranges, c.count, apart};
}

Tensor *context_at(Tape *t, Context c, const int *offsets)
{
	if (c.apart) {
		Tensor *rows = tape_tensor(t, c.count, c.rows->value.cols);

		for (int i = 0; i < c.count; i++)
			mat_copy(mat_rows(rows->value, i, 1), mat_rows(c.apart[i], offsets[i], 1));
		return rows;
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

static void attention_scores_backward(Tape *t, const Node *op)
{
	const Tensor *queries = op->in[0], *keys = op->in[1];
	const AttentionRanges *sight = op->detail;

	(void)t;
	attention_read(queries->grad, op->out->grad, keys->value, *sight);
	attention_spread(keys->grad, op->out->grad, queries->value, *sight);
}

Tensor *attention_scores(Tape *t, Tensor *queries, Context keys, int heads)
{
	const AttentionRanges *sight = TAPE_KEEP(t, AttentionRanges, keys.ranges, heads,
	                                         sqrtf((float)heads / (float)queries->value.cols), keys.apart);
	int widest = 1;

	for (int i = 0; i < keys.count; i++)
		widest = MAX(widest, keys.ranges[i].to - keys.ranges[i].from);
	Tensor *scores = tape_tensor(t, keys.count, heads * widest);

	attention_clear(scores->value, *sight);
	attention_dot(scores->value, queries->value, keys.rows->value, *sight);
	return tape_record(t, (Node){attention_scores_backward, scores, {queries, keys.rows}, sight});
}

static void softmax_backward(Tape *t, const Node *op)
{
	(void)t;
	mat_softmax_backward(op->in[0]->grad, op->out->grad, op->out->value, *(const int *)op->detail);
}

Tensor *softmax(Tape *t, Tensor *scores, int heads)
{
	Tensor *weights = tape_tensor(t, scores->value.rows, scores->value.cols);

	mat_softmax(weights->value, scores->value, heads);
	return tape_record(t, (Node){softmax_backward, weights, {scores}, TAPE_KEEP(t, int, heads)});
}

static void attention_apply_backward(Tape *t, const Node *op)
{
	const Tensor *weights = op->in[0], *values = op->in[1];
	const AttentionRanges *sight = op->detail;

	(void)t;
	attention_dot(weights->grad, op->out->grad, values->value, *sight);
	attention_spread(values->grad, weights->value, op->out->grad, *sight);
}

Tensor *attention_apply(Tape *t, Tensor *weights, Context values, int heads)
{
	const AttentionRanges *sight = TAPE_KEEP(t, AttentionRanges, values.ranges, heads, 1, values.apart);
	Tensor *y = tape_tensor(t, values.count, values.rows->value.cols);

	mat_fill(y->value, 0);
	attention_read(y->value, weights->value, values.rows->value, *sight);
	return tape_record(t, (Node){attention_apply_backward, y, {weights, values.rows}, sight});
}

typedef struct {
	Attending attending;
	Heads heads;
} Attended;

static Mat rows_of(const Tensor *x, bool gradient, Interval rows)
{
	return mat_rows(gradient ? x->grad : x->value, rows.from, rows.to - rows.from);
}

static const AttentionViews *exchanges(Tape *t, Attending a, const Tensor *result, bool gradients)
{
	const int cols = result->value.cols;
	AttentionViews *list = TAPE_NEW(t, AttentionViews, a.count);

	for (int i = 0; i < a.count; i++) {
		const Interval rows = a.sequences[i];

		list[i] = (AttentionViews){
			rows_of(a.queries, gradients, rows),
			a.remembered ? mat_cols(a.remembered[i], 0, cols) : rows_of(a.keys, gradients, rows),
			a.remembered ? mat_cols(a.remembered[i], cols, cols) : rows_of(a.values, gradients, rows),
			rows_of(result, gradients, rows)};
	}
	return list;
}

static void attend_backward(Tape *t, const Node *op)
{
	const Attended *a = op->detail;

	self_attention_backward(exchanges(t, a->attending, op->out, false), exchanges(t, a->attending, op->out, true),
	                        a->attending.count, a->heads);
}

Tensor *attend(Tape *t, Attending a, int heads, bool causal, double rate)
{
	const Mask mask = t->recording ? (Mask){(float)rate, random_bits(&t->random), NULL} : (Mask){0};
	const Attended *detail = TAPE_KEEP(t, Attended, a, {heads, causal, mask});
	Tensor *y = tape_tensor(t, a.queries->value.rows, a.queries->value.cols);

	self_attention(exchanges(t, a, y, false), a.count, detail->heads);
	return tape_record(t, (Node){attend_backward, y, {NULL}, detail});
}
