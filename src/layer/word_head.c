/* The output end of the networks that learn from scratch: dropout, then a softmax or a pointer. */
#include "layer/softmax_head.h"

enum {
	POINTER_WIDTH = 64,
	SENTINEL_START = 4 /* the pointer starts nearly shut, so that the softmax gets its gradient */
};

typedef struct {
	SoftmaxHead softmax;
	Linear adapter; /* to the embedding's size, if that is tied and the features have another */
	Linear pointer; /* to queries, keys and the softmax's score, for pointing into the text so far */
	CacheSlot keys;
	int span;
} WordHead;

static Features forward(const Head *head, const Batch *b, Features f)
{
	const WordHead *h = (const WordHead *)head;
	Tape *t = b->tape;

	f.x = locked_dropout(b, f.x);
	if (h->pointer.w) {
		Tensor *qks = linear(t, f.x, h->pointer), *start = tape_filled(t, b->rows, 1, SENTINEL_START);
		const Context keys =
			kv_cache_append(b, h->keys, columns(t, qks, POINTER_WIDTH, POINTER_WIDTH), h->span);
		Tensor *scores = attention_scores(t, columns(t, qks, 0, POINTER_WIDTH), keys);

		f.pointer = concat(t, add(t, start, 1, columns(t, qks, 2 * POINTER_WIDTH, 1)), scores);
		f.pointed = keys.ranges;
	}
	if (h->adapter.w)
		f.x = linear(t, f.x, h->adapter);
	return f;
}

void word_head_build(Network *n, int width)
{
	const Hparams *s = &n->hparams;
	const int outputs = (int)n->processor.target_tokenizer->size;
	WordHead *h = NETWORK_KEEP(n, WordHead, .span = s->span);

	if (s->pointer && !n->processor.copies) {
		h->pointer = linear_new(n, "pointer", width, 2 * POINTER_WIDTH + 1);
		h->keys = network_window_slot(n, s->span);
	}
	if (s->tie && width != s->embedding)
		h->adapter = linear_new(n, "adapter", width, s->embedding);
	h->softmax = softmax_head(
		s->tie ? (Linear){.w = n->embedding, .b = weights_add(&n->weights, 1, outputs, 0, "output.bias")}
		       : linear_new(n, "output", width, outputs),
		PRECISION_8);
	if (s->pointer)
		pointer_head_wrap(&h->softmax);
	n->head = &h->softmax.head;
	n->head->forward = forward;
}
