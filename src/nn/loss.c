#include "nn/loss.h"

enum { CHUNK_ROWS = 256 };

void softmax_loss(Tape *t, Tensor *x, Linear p, LossRow *rows, float weight)
{
	const int total = x->value.rows, chunks = total / CHUNK_ROWS + 1, chunk = total / chunks + 1;
	const ArenaMark start = t->arena.top;
	const Packed forward = tape_forwards(t, p.w), backward = tape_backwards(t, p.w);
	const Mat logits = tape_mat(t, chunk, p.w->value.rows);
	const ArenaMark mark = t->arena.top;

	for (int from = 0; from < total; from += chunk) {
		const int n = MIN(chunk, total - from);
		const Mat z = mat_rows(logits, 0, n), part = mat_rows(x->value, from, n);

		matmul_bias(z, part, forward, linear_bias(p));
		mat_softmax_loss(z, rows + from, weight);
		linear_gradients(t, part, mat_rows(x->grad, from, n), p, backward, z);
		arena_release(&t->arena, mark);
	}
	arena_release(&t->arena, start);
}
