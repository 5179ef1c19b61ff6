#include "nn/transformer_ops.h"

#include <assert.h>

#include "kernel/hadamard.h"
#include "kernel/rms_norm.h"
#include "kernel/rope.h"

static void rms_norm_backward(Tape *t, const Node *op)
{
	const Tensor *x = op->in[0], *gain = op->in[1];

	(void)t;
	mat_rms_norm_backward(x->grad, gain->grad.data, op->out->grad, op->detail, x->value, gain->value.data);
}

Tensor *rms_norm(Tape *t, Tensor *x, Norm p)
{
	Tensor *y = tape_tensor(t, x->value.rows, x->value.cols);
	float *scales = TAPE_NEW(t, float, x->value.rows);

	assert(p.gain->value.cols == x->value.cols && !p.bias);
	mat_rms_norm(y->value, scales, x->value, p.gain->value.data, p.epsilon);
	return tape_record(t, (Node){.backward = rms_norm_backward, .out = y, .in = {x, p.gain}, .detail = scales});
}

static void multiply_backward(Tape *t, const Node *op)
{
	(void)t;
	for (int i = 0; i < 2; i++)
		mat_hadamard(op->in[i]->grad, op->in[i]->grad, op->out->grad, op->in[1 - i]->value);
}

Tensor *multiply(Tape *t, Tensor *x, Tensor *z)
{
	Tensor *y = tape_tensor(t, x->value.rows, x->value.cols);

	assert(x->value.rows == z->value.rows && x->value.cols == z->value.cols);
	mat_hadamard(y->value, (Mat){0}, x->value, z->value);
	return tape_record(t, (Node){.backward = multiply_backward, .out = y, .in = {x, z}});
}

static void rope_backward(Tape *t, const Node *op)
{
	(void)t;
	mat_add_rotated(op->in[0]->grad, op->out->grad, op->in[1]->value, -1);
}

Tensor *rope(Tape *t, Tensor *x, Mat turns)
{
	Tensor *y = tape_tensor(t, x->value.rows, x->value.cols);

	assert(turns.rows == x->value.rows && turns.cols % 2 == 0 && x->value.cols % turns.cols == 0);
	mat_fill(y->value, 0);
	mat_add_rotated(y->value, x->value, turns, 1);
	return tape_record(t, (Node){.backward = rope_backward, .out = y, .in = {x, tape_constant(t, turns)}});
}

/* Half of a direction's buckets hold one distance each, and the others grow in proportion. The arithmetic is in floats,
 * as in transformers, since a distance may fall on the edge of a bucket.
 */
static int bucket_of(RelativeBias p, int key_less_query)
{
	const int buckets = p.table->value.rows / (p.both_ways ? 2 : 1), exact = buckets / 2;
	const int first = p.both_ways && key_less_query > 0 ? buckets : 0, distance = abs(key_less_query);

	if (distance < exact)
		return first + distance;
	const float share = logf((float)distance / (float)exact) / (float)log((double)p.max_distance / exact);

	return first + MIN(buckets - 1, exact + (int)(share * (float)(buckets - exact)));
}

DistanceBias relative_bias(Tape *t, RelativeBias p, const int *positions, int length)
{
	const int heads = p.table->value.cols, offsets = 2 * length;
	int *index = TAPE_NEW(t, int, heads *offsets);

	for (int i = 0; i < offsets; i++) {
		const int bucket = bucket_of(p, i - length);

		for (int head = 0; head < heads; head++)
			index[head * offsets + i] = bucket * heads + head;
	}
	const Tensor *bias = gather(t, reshape(t, p.table, p.table->value.rows * heads, 1), index, heads, offsets);

	return (DistanceBias){.value = bias->value, .grad = bias->grad, .positions = positions};
}
