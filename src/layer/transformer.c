#include "layer/transformer.h"

#include "layer/softmax_head.h"

enum { MICRO_BATCH_ROWS = 432 };

Linear transformer_linear(Network *n, const Transformer *t, const char *stem, const char *part, int in, int out)
{
	Tensor *w =
		weights_add(&n->weights, t->by_input ? in : out, t->by_input ? out : in, 0, "%s.%s.weight", stem, part);

	w->by_input = t->by_input;
	if (n->options.inference && packed_floats(w->value, !w->by_input, n->options.precision))
		w->storage = STORAGE_PACKED;
	return (Linear){.w = w, .b = weights_add(&n->weights, 1, out, 0, "%s.%s.bias", stem, part)};
}

Norm transformer_norm(Network *n, const char *stem, const char *part)
{
	char *name = string_printf("%s%s%s", stem, *stem ? "." : "", part);
	const Norm norm = norm_new(n, name, n->hparams.transformer.width, (float)n->hparams.transformer.epsilon);

	free(name);
	return norm;
}

void transformer_head_build(Network *n, const char *weight, const char *bias)
{
	const TransformerConfig *c = &n->hparams.transformer;
	SoftmaxHead *h = ARENA_NEW(&n->arena, SoftmaxHead, 1);
	Linear output = {.w = c->tied ? n->embedding
	                              : weights_add(&n->weights, c->vocab_size, c->width, 0, "%s", weight)};

	output.b = bias ? weights_add(&n->weights, 1, c->vocab_size, 0, "%s", bias) : NULL;
	*h = softmax_head(output, PRECISION_16);
	n->head = &h->head;
}

static Tensor *embed(const Batch *b, const Network *n)
{
	const Transformer *body = n->body;
	Tape *t = b->tape;
	int *places = TAPE_NEW(t, int, b->rows), *first_type = TAPE_NEW(t, int, b->rows);

	for (int i = 0; i < b->rows; i++) {
		places[i] = b->positions[i] - b->sequences[b->sequence[i]].origin;
		first_type[i] = 0;
	}
	Tensor *x = gather(t, n->embedding, (const int *)b->ids, b->rows, 1);

	x = add(t, x, 1, gather(t, body->positions, places, b->rows, 1));
	if (body->token_types)
		x = add(t, x, 1, gather(t, body->token_types, first_type, b->rows, 1));
	return dropout(t, body->embedding_norm.gain ? layer_norm(t, x, body->embedding_norm) : x, b->dropout.hidden,
	               NULL);
}

static Tensor *self_attention(const Batch *b, const Network *n, const TransformerBlock *block, Tensor *x)
{
	const int width = n->hparams.transformer.width, heads = n->hparams.transformer.heads,
		  head_width = width / heads;
	Tape *t = b->tape;
	Tensor *qkv = block->qkv.w ? linear(t, x, block->qkv) : NULL;
	Tensor *queries = qkv ? columns(t, qkv, 0, width) : linear(t, x, block->query);
	Tensor *keys = qkv ? columns(t, qkv, width, width) : linear(t, x, block->key);
	Tensor *values = qkv ? columns(t, qkv, 2 * width, width) : linear(t, x, block->value);
	const Attention a = {.queries = queries,
	                     .keys = batch_window(b, block->keys, keys, 0, n->bidirectional),
	                     .values = batch_window(b, block->values, values, 0, n->bidirectional),
	                     .heads = heads,
	                     .scale = 1 / sqrtf((float)head_width),
	                     .dropout = b->dropout.hidden};

	return linear(t, attention(t, a).output, block->attention_output);
}

static Tensor *feed_forward(const Batch *b, const Network *n, const TransformerBlock *block, Tensor *x)
{
	return linear(b->tape, activate(b->tape, linear(b->tape, x, block->ffn_up), n->hparams.transformer.activation),
	              block->ffn_down);
}

static Tensor *run_block(const Batch *b, const Network *n, int number, Tensor *x)
{
	const Transformer *body = n->body;
	const TransformerBlock *block = &body->blocks[number];
	Tape *t = b->tape;

	for (int half = 0; half < 2; half++) {
		const Norm norm = half ? block->ffn_norm : block->attention_norm;
		Tensor *branch = (half ? feed_forward : self_attention)(b, n, block,
		                                                        body->pre_norm ? layer_norm(t, x, norm) : x);

		x = add(t, x, 1, dropout(t, branch, b->dropout.hidden, NULL));
		x = body->pre_norm ? x : layer_norm(t, x, norm);
	}
	return x;
}

/* Blocks that need no gradient are not recorded, and give their memory back one by one. */
static Tensor *hidden_states(const Batch *b, const Network *n)
{
	const Transformer *body = n->body;
	Tape *t = b->tape;
	const bool recording = t->recording;
	const int unrecorded = recording ? n->frozen_layers : body->depth;
	Tensor *x = unrecorded ? tape_tensor(t, b->rows, n->hparams.transformer.width) : embed(b, n);
	const ArenaMark mark = t->arena.top;

	t->recording = false;
	if (unrecorded)
		mat_copy(x->value, embed(b, n)->value);
	for (int i = 0; i < unrecorded; i++) {
		mat_copy(x->value, run_block(b, n, i, x)->value);
		arena_release(&t->arena, mark);
	}
	t->recording = recording;
	for (int i = unrecorded; i < body->depth; i++)
		x = run_block(b, n, i, x);
	return body->final_norm.gain && body->depth == n->hparams.transformer.layers
	               ? layer_norm(t, x, body->final_norm)
	               : x;
}

void transformer_build(Network *n, Transformer *t, const char *name, BlockBuilder *declare)
{
	const TransformerConfig *c = &n->hparams.transformer;
	const int layer = n->options.headless ? n->options.layer : LAYER_LAST;

	if (MAX(n->frozen_layers, layer) > c->layers)
		fail_usage("--%s %d: the model has %d layers", layer > c->layers ? "layer" : "freeze",
		           MAX(n->frozen_layers, layer), c->layers);
	t->depth = layer == LAYER_LAST ? c->layers : layer == LAYER_FOR_SCORES ? c->layers - c->layers / 4 : layer;
	t->blocks = ARENA_NEW(&n->arena, TransformerBlock, t->depth);
	for (int i = 0; i < t->depth; i++) {
		char *stem = string_printf("%s.%d", name, i);

		t->blocks[i] = (TransformerBlock){.keys = network_slot(n)};
		t->blocks[i].values = network_slot(n);
		declare(n, t, &t->blocks[i], stem);
		if (i < n->frozen_layers)
			n->weights.frozen = n->weights.list.count;
		free(stem);
	}
	n->body = t;
	n->micro_batch = MICRO_BATCH_ROWS;
	n->hidden_states = hidden_states;
	n->vectors_out = (VectorLayout){.directions = 1, .layers = 1, .units = c->width, .depth = 1 + t->depth};
}
