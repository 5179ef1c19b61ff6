#include "infer/network_predictor.h"

#include "model/embedder.h"

enum { PASS_COST = 1024, CHUNK_FLOATS = 1 << 21, FEWEST_ROWS = 32, TRANSFORMER_SLICE = 384 };

typedef struct {
	Predictor base;
	const Model *model;
	Model *owned;
	Embedder *embedder;
	Tape tape;
} NetworkPredictor;

/* `indices` gives each of the batch's sequences its place in the caller's list. */
static void hand_over(const Head *head, const Batch *b, Features f, const int *indices, Receiver r)
{
	const Positions asked = positions_asked(b);
	const int most = MAX(FEWEST_ROWS, CHUNK_FLOATS / head->outputs);
	const ArenaMark mark = b->tape->arena.top;

	for (int from = 0; from < asked.count; from += most) {
		const Positions chunk = {.at = asked.at + from, .count = MIN(most, asked.count - from)};
		const Mat p = head->probabilities(head, b->tape, f, chunk);

#pragma omp parallel for if (p.rows > 1 && !r.in_order)
		for (int i = 0; i < p.rows; i++)
			r.receive(r.context, &(Distribution){.sequence = indices[b->sequence[chunk.at[i].row]],
			                                     .position = chunk.at[i],
			                                     .features = &f,
			                                     .p = mat_row(p, i),
			                                     .outcomes = p.cols});
		arena_release(&b->tape->arena, mark);
	}
}

/* A text that outgrows the context is read in windows, each of which starts halfway through the one before. */
static int origin_at(const Network *n, int position)
{
	const int stride = n->context / 2;

	return position < n->context ? 0 : ((position - n->context) / stride + 1) * stride;
}

/* Makes a slice of up to `most` positions from slice->from on, in the window of its next asked position. */
static void next_slice(const Network *n, Sequence *slice, int end, int most)
{
	const int next = MAX(slice->from, slice->asked), origin = origin_at(n, next);

	if (n->bidirectional)
		slice->from = next;
	if (origin != slice->origin) {
		cache_free(slice->cache);
		slice->asked = next;
		slice->from = slice->origin = origin;
	}
	slice->to = MIN(end, slice->from + MIN(most, n->context - (slice->from - slice->origin)));
}

static bool is_causal_transformer(const Network *n)
{
	return n->processor.positions && !n->bidirectional;
}

/* Cuts the next pass's slices, and returns their number. The rounding of a transformer's attention depends on where its
 * slices end, and 8 bits magnify that. So it cuts each text in one way, whatever else is in the batch.
 */
static int next_slices(const Network *n, Sequence *slices, int count, const Sequence *whole, const int *indices)
{
	const bool is_fixed = is_causal_transformer(n);
	int taken = 0;

	for (int rows = 0; taken < count && (!is_fixed || rows < PASS_COST); taken++) {
		const int end = whole[indices[taken]].to;

		next_slice(n, &slices[taken], end,
		           is_fixed ? TRANSFORMER_SLICE : MAX(1, PASS_COST / count / network_row_cost(n, end)));
		rows += slices[taken].to - slices[taken].from;
	}
	return taken;
}

static void step(Predictor *base, const Sequence *sequences, int count, Receiver receiver)
{
	NetworkPredictor *p = (NetworkPredictor *)base;
	const Network *n = &p->model->network;
	Sequence *slices = NEW(Sequence, count);
	int *indices = NEW(int, count), active = 0;

	for (int i = 0; i < count; i++)
		if (sequences[i].from < sequences[i].to) {
			slices[active] = sequences[i];
			slices[active].origin = origin_at(n, sequences[i].from - 1);
			indices[active++] = i;
		}
	while (active) {
		const int taken = next_slices(n, slices, active, sequences, indices);

		tape_begin(&p->tape, false, (Random){0}, n->options.precision);
		Batch *b = batch_new(&p->tape, slices, taken, (DropoutRates){0});

		if (p->embedder)
			embedder_serve(p->embedder, b, n);
		hand_over(n->head, b, model_forward(p->model, b), indices, receiver);
		int left = 0;

		for (int i = 0; i < active; i++) {
			if (i < taken)
				slices[i].from = slices[i].to;
			if (slices[i].from < sequences[indices[i]].to) {
				slices[left] = slices[i];
				indices[left++] = indices[i];
			}
		}
		active = left;
	}
	free(slices);
	free(indices);
}

static void release(Predictor *base)
{
	NetworkPredictor *p = (NetworkPredictor *)base;

	tape_free(&p->tape);
	embedder_free(p->embedder);
	model_free(p->owned);
	free(p);
}

/* A cache that keeps the whole context is large, and fewer such sequences keep the products busy. */
Predictor *network_predictor_new(const Model *m)
{
	NetworkPredictor *p = NEW(NetworkPredictor, 1);

	p->model = m;
	p->base = (Predictor){.step = step,
	                      .free = release,
	                      .processor = &m->network.processor,
	                      .generation = m->generation,
	                      .caches = 1,
	                      .batch_size = m->network.micro_batch ? MAX_BATCH_SEQUENCES * 3 / 8 : MAX_BATCH_SEQUENCES,
	                      .attends = m->network.attends};
	return &p->base;
}

Predictor *network_predictor_own(Model *m, const char *path)
{
	NetworkPredictor *p = (NetworkPredictor *)network_predictor_new(m);

	p->owned = m;
	p->embedder = m->embedder.path ? embedder_find(&m->embedder, path, m->network.options.precision) : NULL;
	return &p->base;
}

/* OpenBLAS, which packs nothing, sums in an order that depends on the number of rows. */
bool network_predictor_can_run_ahead(const Predictor *p)
{
	if (p->step != step)
		return false;
	const Network *n = &((const NetworkPredictor *)p)->model->network;

	return is_causal_transformer(n) && packed_floats(n->embedding->value, true, n->options.precision);
}
