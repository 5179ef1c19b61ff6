#include "layer/transformer_stack.h"

#include "kernel/rope.h"
#include "kernel/rows.h"
#include "kernel/source_attention.h"
#include "nn/transformer_ops.h"

enum { PROJECTED_ROWS = 256 /* of sources at once: enough to keep a product busy */ };

/* What the blocks of one forward pass share. */
typedef struct {
	const Batch *batch;
	const TransformerConfig *config;
	const Transformer *stack;
	const int *places; /* [rows] the positions, counted from where each sequence's cache began */
	Mat turns;         /* with RoPE */
	DistanceBias bias;
} Forward;

typedef Tensor *Branch(const Forward *f, const TransformerBlock *block, Tensor *x);

static Tensor *normalised(Tape *t, Tensor *x, Norm norm)
{
	return !norm.gain ? x : norm.bias ? layer_norm(t, x, norm) : rms_norm(t, x, norm);
}

Tensor *transformer_activate(Tape *t, Tensor *x, Activation f)
{
	Tensor *y = activate(t, x, f);

	return f == SIGMOID ? multiply(t, x, y) : y;
}

static Tensor *embed(const Forward *f, Tensor *embedding)
{
	const Batch *b = f->batch;
	const Transformer *stack = f->stack;
	Tape *t = b->tape;
	int *places = TAPE_NEW(t, int, b->rows), *first_type = TAPE_NEW(t, int, b->rows);
	Tensor *x = gather(t, embedding, (const int *)b->ids, b->rows, 1);

	for (int i = 0; i < b->rows; i++) {
		places[i] = stack->first_position + f->places[i];
		first_type[i] = 0;
	}
	if (f->config->scale_embedding)
		x = add(t, NULL, sqrtf((float)f->config->width), x);
	if (stack->positions)
		x = add(t, x, 1, gather(t, stack->positions, places, b->rows, 1));
	if (stack->token_types)
		x = add(t, x, 1, gather(t, stack->token_types, first_type, b->rows, 1));
	return dropout(t, normalised(t, x, stack->embedding_norm), b->dropout.hidden, NULL);
}

static Attention attention_of(const Forward *f, Tensor *queries)
{
	return (Attention){.queries = queries,
	                   .heads = f->stack->heads,
	                   .kv_heads = MAX(0, f->config->kv_heads),
	                   .scale = f->stack->unscaled_scores ? 1 : 1 / sqrtf((float)f->stack->head_width),
	                   .dropout = f->batch->dropout.hidden};
}

static Tensor *self_attention(const Forward *f, const TransformerBlock *block, Tensor *x)
{
	const AttentionLayer *layer = &block->self;
	const Batch *b = f->batch;
	const int width = f->config->width;
	Tape *t = b->tape;
	Tensor *qkv = layer->qkv.w ? linear(t, x, layer->qkv) : NULL;
	Tensor *queries = qkv ? columns(t, qkv, 0, width) : linear(t, x, layer->query);
	Tensor *keys = qkv ? columns(t, qkv, width, width) : linear(t, x, layer->key);
	Tensor *values = qkv ? columns(t, qkv, 2 * width, width) : linear(t, x, layer->value);
	Attention a = attention_of(f, f->turns.data ? rope(t, queries, f->turns) : queries);

	keys = f->turns.data ? rope(t, keys, f->turns) : keys;
	if (b->sequences->cache && !f->stack->bidirectional) {
		const int cols = keys->value.cols;
		const Context both = kv_cache_append(b, layer->slot, concat(t, keys, values), 0);

		a.keys = context_columns(t, both, 0, cols);
		a.values = context_columns(t, both, cols, cols);
	} else {
		a.keys = batch_window(b, layer->slot, keys, 0, f->stack->bidirectional);
		a.values = context_with(a.keys, values);
	}
	a.by_distance = f->bias;
	return linear(t, attention(t, a).output, layer->output);
}

/* Projects the sources that this pass has encoded, and packs each into its cache, which a beam's forks share. */
static void keep_sources(const Batch *b, const AttentionLayer *layer, SourceFormat format, float scale)
{
	const Context fresh = b->just_encoded;
	Tape *t = b->tape;

	for (int first = 0, end; fresh.rows && first < b->count; first = end) {
		const int top = fresh.ranges[first].from;
		const ArenaMark mark = t->arena.top;

		for (end = first + 1; end < b->count && fresh.ranges[end - 1].to - top < PROJECTED_ROWS;)
			end++;
		Tensor *x = tape_constant(t, mat_rows(fresh.rows->value, top, fresh.ranges[end - 1].to - top));
		const Mat keys = linear(t, x, layer->key)->value, values = linear(t, x, layer->value)->value;

		mat_sum(keys, (Mat){0}, scale, keys);
		for (int i = first; i < end; i++) {
			const int from = fresh.ranges[i].from - top;
			PackedSource to = {.length = fresh.ranges[i].to - fresh.ranges[i].from};

			if (!to.length)
				continue;
			to.data = cache_reserve(b->sequences[i].cache, layer->slot, source_floats(format, to.length));
			source_pack(format, to, mat_rows(keys, from, to.length), mat_rows(values, from, to.length));
		}
		arena_release(&t->arena, mark);
	}
}

static Tensor *cached_cross_attention(const Forward *f, const AttentionLayer *layer, Attention a)
{
	const Batch *b = f->batch;
	const SourceFormat format = {
		.heads = a.heads, .head_width = f->stack->head_width, .precision = b->tape->precision};
	PackedSource *sources = TAPE_NEW(b->tape, PackedSource, b->rows);
	Tensor *y = tape_tensor(b->tape, b->rows, a.queries->value.cols);

	keep_sources(b, layer, format, a.scale);
	for (int row = 0; row < b->rows; row++) {
		const Sequence *s = &b->sequences[b->sequence[row]];

		sources[row] = (PackedSource){.data = cache_view(s->cache, layer->slot, 1, NULL).mat.data,
		                              .length = s->source_length};
	}
	source_attention(format, y->value, a.queries->value, sources);
	return y;
}

static Tensor *cross_attention(const Forward *f, const TransformerBlock *block, Tensor *x)
{
	const AttentionLayer *layer = &block->cross;
	const Batch *b = f->batch;
	Tape *t = b->tape;
	Attention a = attention_of(f, linear(t, x, layer->query));

	if (b->sequences->cache)
		return linear(t, cached_cross_attention(f, layer, a), layer->output);
	a.keys = context_with(b->encoded, linear(t, b->just_encoded.rows, layer->key));
	a.values = context_with(b->encoded, linear(t, b->just_encoded.rows, layer->value));
	return linear(t, attention(t, a).output, layer->output);
}

static Tensor *feed_forward(const Forward *f, const TransformerBlock *block, Tensor *x)
{
	Tape *t = f->batch->tape;
	Tensor *up = linear(t, x, block->ffn_up);

	if (block->ffn_gate.w)
		up = multiply(t, transformer_activate(t, linear(t, x, block->ffn_gate), f->config->activation), up);
	else
		up = transformer_activate(t, up, f->config->activation);
	return linear(t, up, block->ffn_down);
}

/* Unless it is recorded, x is changed in place, and the branch gives its memory back for the next one to use. */
static Tensor *residual(const Forward *f, const TransformerBlock *block, Branch *branch, Norm norm, Tensor *x)
{
	Tape *t = f->batch->tape;
	const ArenaMark mark = t->arena.top;
	Tensor *change = branch(f, block, f->stack->pre_norm ? normalised(t, x, norm) : x);

	change = dropout(t, change, f->batch->dropout.hidden, NULL);
	if (t->recording) {
		x = add(t, x, 1, change);
		return f->stack->pre_norm ? x : normalised(t, x, norm);
	}
	mat_add(x->value, 1, change->value);
	if (!f->stack->pre_norm)
		mat_copy(x->value, normalised(t, x, norm)->value);
	arena_release(&t->arena, mark);
	return x;
}

static Tensor *run_block(const Forward *f, int number, Tensor *x)
{
	const TransformerBlock *block = &f->stack->blocks[number];

	x = residual(f, block, self_attention, block->self.norm, x);
	if (f->stack->reads_source)
		x = residual(f, block, cross_attention, block->cross.norm, x);
	return residual(f, block, feed_forward, block->ffn_norm, x);
}

static Forward forward_of(const Batch *b, const Network *n, const Transformer *stack)
{
	int *places = TAPE_NEW(b->tape, int, b->rows), length = 0;
	Forward f = {.batch = b, .config = &n->hparams.transformer, .stack = stack, .places = places};
	const RelativeBias relative = {.table = stack->relative_bias,
	                               .max_distance = f.config->max_distance,
	                               .both_ways = stack->bidirectional};

	for (int i = 0; i < b->rows; i++) {
		places[i] = b->positions[i] - b->sequences[b->sequence[i]].origin;
		length = MAX(length, places[i] + 1);
	}
	if (f.config->rope_base > 0) {
		f.turns = tape_mat(b->tape, b->rows, stack->head_width);
		rope_turns(f.turns, places, (float)f.config->rope_base);
	}
	if (relative.table)
		f.bias = relative_bias(b->tape, relative, places, length);
	return f;
}

/* Blocks that need no gradient are not recorded. */
Tensor *transformer_run(const Batch *b, const Network *n, const Transformer *stack)
{
	const Forward f = forward_of(b, n, stack);
	Tape *t = b->tape;
	const bool recording = t->recording;
	const int unrecorded = recording ? stack->frozen : stack->depth;
	Tensor *x = unrecorded ? tape_tensor(t, b->rows, f.config->width) : embed(&f, n->embedding);
	const ArenaMark mark = t->arena.top;

	t->recording = false;
	if (unrecorded)
		mat_copy(x->value, embed(&f, n->embedding)->value);
	arena_release(&t->arena, mark);
	for (int i = 0; i < unrecorded; i++)
		run_block(&f, i, x);
	t->recording = recording;
	for (int i = unrecorded; i < stack->depth; i++)
		x = run_block(&f, i, x);
	return stack->depth == stack->layers ? normalised(t, x, stack->final_norm) : x;
}

Context transformer_encode(const Batch *sources, const Network *n)
{
	Sequence *texts = TAPE_NEW(sources->tape, Sequence, sources->count);
	Interval *wanted = TAPE_NEW(sources->tape, Interval, sources->count);
	int count = 0;

	for (const Sequence *s = sources->sequences; s < sources->sequences + sources->count; s++)
		if (s->to) {
			texts[count] = *s;
			wanted[count++] = (Interval){.from = 0, .to = s->to};
		}
	return batch_context(sources, network_read(n, sources->tape, texts, wanted, count, sources->dropout));
}

Features transformer_forward(const Batch *b, const Network *n)
{
	return (Features){.x = transformer_run(b, n, n->body)};
}
