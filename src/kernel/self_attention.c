/* Each head of each sequence is one thread's task, so the kernels called here run on that thread alone. */
#include "kernel/self_attention.h"

#include <math.h>

#include "base/hash.h"
#include "base/memory.h"
#include "kernel/attention.h"
#include "kernel/cpu.h"
#include "kernel/matmul.h"
#include "kernel/rows.h"
#include "kernel/softmax.h"

enum { BLOCK_QUERIES = 96 };

/* A thread's working space. */
typedef struct {
	ARRAY(float) weights, dropped, gradient, packed;
} Room;

#define ROOM_MAT(array, rows, cols)                                                                                    \
	(ARRAY_RESERVE(array, (size_t)(rows) * (size_t)(cols)), mat_of((array).at, rows, cols))

/* Some queries of one head, and the positions that the last of them sees. */
typedef struct {
	int head, first, queries, seen;
	Mask mask;
} Part;

static AttentionViews part_of(AttentionViews x, Part part, Heads heads)
{
	const int width = x.queries.cols / heads.count, from = part.head * width;

	return (AttentionViews){mat_cols(mat_rows(x.queries, part.first, part.queries), from, width),
	                        mat_cols(mat_rows(x.keys, 0, part.seen), from, width),
	                        mat_cols(mat_rows(x.values, 0, part.seen), from, width),
	                        mat_cols(mat_rows(x.result, part.first, part.queries), from, width)};
}

static Packed packed(Room *room, Mat b, bool transposed)
{
	ARRAY_RESERVE(room->packed, packed_floats(b, transposed, PRECISION_32));
	return mat_pack(b, transposed, PRECISION_32, room->packed.at);
}

static float scale_of(AttentionViews x)
{
	return 1 / sqrtf((float)x.queries.cols);
}

static Mat weights_of(Room *room, AttentionViews x, bool causal)
{
	const Mat weights = ROOM_MAT(room->weights, x.queries.rows, x.keys.rows);

	matmul_bias(weights, x.queries, packed(room, x.keys, true), NULL);
	mat_sum(weights, (Mat){0}, scale_of(x), weights);
	for (int i = 0, later = weights.rows - 1; causal && later > 0; i++, later--)
		mat_fill(mat_cols(mat_rows(weights, i, 1), weights.cols - later, later), -INFINITY);
	mat_softmax(weights, weights, 1);
	return weights;
}

static Mat dropped(Room *room, Mat weights, Mask mask)
{
	if (mask.rate == 0)
		return weights;
	const Mat kept = ROOM_MAT(room->dropped, weights.rows, weights.cols);

	mat_drop(kept, (Mat){0}, weights, mask);
	return kept;
}

/* Packing does not repay a single query, as in decoding. */
static void answer_one(Room *room, AttentionViews x, Mask mask)
{
	const Mat weights = ROOM_MAT(room->weights, 1, x.keys.rows);
	const Interval all = {0, x.keys.rows};

	mat_fill(weights, 0);
	attention_dot(weights, x.queries, x.keys, (AttentionRanges){&all, 1, scale_of(x), NULL});
	mat_softmax(weights, weights, 1);
	mat_fill(x.result, 0);
	attention_read(x.result, dropped(room, weights, mask), x.values, (AttentionRanges){&all, 1, 1, NULL});
}

static void forward(Room *room, AttentionViews x, bool causal, Mask mask)
{
	if (x.queries.rows == 1) {
		answer_one(room, x, mask);
		return;
	}
	const Mat weights = dropped(room, weights_of(room, x, causal), mask);

	matmul_bias(x.result, weights, packed(room, x.values, false), NULL);
}

static void backward(Room *room, AttentionViews x, AttentionViews d, bool causal, Mask mask)
{
	const Mat weights = weights_of(room, x, causal),
		  d_scores = ROOM_MAT(room->gradient, weights.rows, weights.cols);

	matmul_add_tn(d.values, dropped(room, weights, mask), packed(room, d.result, false));
	const Mat d_weights = ROOM_MAT(room->dropped, weights.rows, weights.cols);

	matmul_bias(d_weights, d.result, packed(room, x.values, true), NULL);
	if (mask.rate > 0)
		mat_drop(d_weights, (Mat){0}, d_weights, mask);
	mat_fill(d_scores, 0);
	mat_softmax_backward(d_scores, d_weights, weights, 1);
	mat_sum(d_scores, (Mat){0}, scale_of(x), d_scores);
	matmul_add(d.queries, d_scores, packed(room, x.keys, false));
	matmul_add_tn(d.keys, d_scores, packed(room, x.queries, false));
}

/* Forwards, or backwards if there are gradients. */
static void run(const AttentionViews *sequences, const AttentionViews *gradients, int count, Heads heads)
{
#pragma omp parallel
	{
		Room room = {0};

#pragma omp for schedule(dynamic, 2)
		for (int task = 0; task < count * heads.count; task++) {
			const AttentionViews x = sequences[task / heads.count];
			Part part = {.head = task % heads.count, .mask = heads.mask};

			for (; part.first < x.queries.rows; part.first += part.queries) {
				part.queries = MIN(BLOCK_QUERIES, x.queries.rows - part.first);
				part.seen =
					x.keys.rows - (heads.causal ? x.queries.rows - part.first - part.queries : 0);
				part.mask.seed = hash_pair(part.mask.seed, (uint64_t)task);
				if (gradients)
					backward(&room, part_of(x, part, heads),
					         part_of(gradients[task / heads.count], part, heads), heads.causal,
					         part.mask);
				else
					forward(&room, part_of(x, part, heads), heads.causal, part.mask);
			}
		}
		free(room.weights.at);
		free(room.dropped.at);
		free(room.gradient.at);
		free(room.packed.at);
	}
}

void self_attention(const AttentionViews *sequences, int count, Heads heads)
{
	run(sequences, NULL, count, heads);
}

void self_attention_backward(const AttentionViews *sequences, const AttentionViews *gradients, int count, Heads heads)
{
	run(sequences, gradients, count, heads);
}
