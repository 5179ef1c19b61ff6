/* A packed source holds, for each head in turn, its keys and then its values. */
#include "kernel/source_attention.h"

#include "base/memory.h"
#include "kernel/cpu.h"
#include "kernel/matmul.h"
#include "kernel/rows.h"
#include "kernel/softmax.h"

enum { MOST_SHARING = 96 /* queries, whose scores stay in the CPU's cache */ };

/* Where products need no packing, the operand is a plain copy. */
static size_t floats_of(Packed b)
{
	const size_t floats = packed_floats(b.source, b.transposed, b.precision);

	return floats ? floats : mat_size(b.source);
}

static Packed shape_of(SourceFormat f, int length, bool is_keys)
{
	return (Packed){.source = mat_of(NULL, length, f.head_width),
	                .transposed = is_keys,
	                .precision = f.precision == PRECISION_32 ? PRECISION_32 : PRECISION_16};
}

static size_t head_floats(SourceFormat f, int length)
{
	return floats_of(shape_of(f, length, true)) + floats_of(shape_of(f, length, false));
}

size_t source_floats(SourceFormat f, int length)
{
	return (size_t)f.heads * head_floats(f, length);
}

static Packed operand(SourceFormat f, PackedSource s, int head, bool is_keys)
{
	Packed b = shape_of(f, s.length, is_keys);

	b.panels = b.source.data = s.data + (size_t)head * head_floats(f, s.length) +
	                           (is_keys ? 0 : floats_of(shape_of(f, s.length, true)));
	return b;
}

static void pack(Packed to, Mat x)
{
	if (packed_floats(x, to.transposed, to.precision))
		mat_pack(x, to.transposed, to.precision, to.panels);
	else
		mat_copy(to.source, x);
}

void source_pack(SourceFormat f, PackedSource to, Mat keys, Mat values)
{
	PARALLEL_FOR(i, 2 * f.heads, mat_size(keys),
	             pack(operand(f, to, i / 2, i % 2 == 0), columns_of(i % 2 ? values : keys, i / 2, f.head_width)));
}

static void attend(SourceFormat f, Mat result, Mat queries, const PackedSource *sources, Interval group, int head)
{
	const PackedSource s = sources[group.from];
	const int count = group.to - group.from;
	const Mat scores =
		mat_of(memory_resize(NULL, (size_t)count * (size_t)s.length, sizeof(float)), count, s.length);

	matmul_bias(scores, columns_of(mat_rows(queries, group.from, count), head, f.head_width),
	            operand(f, s, head, true), NULL);
	mat_softmax(scores, scores, 1);
	matmul_bias(columns_of(mat_rows(result, group.from, count), head, f.head_width), scores,
	            operand(f, s, head, false), NULL);
	free(scores.data);
}

void source_attention(SourceFormat f, Mat result, Mat queries, const PackedSource *sources)
{
	Interval *groups = NEW(Interval, queries.rows);
	int count = 0;

	for (int i = 0; i < queries.rows; groups[count - 1].to = ++i)
		if (!i || sources[i].data != sources[i - 1].data || i - groups[count - 1].from == MOST_SHARING)
			groups[count++].from = i;
	PARALLEL_UNEVEN(task, count * f.heads, mat_size(queries) * (size_t)sources->length,
	                attend(f, result, queries, sources, groups[task / f.heads], task % f.heads));
	free(groups);
}
