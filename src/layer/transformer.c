#include "layer/transformer.h"

enum { GROUP_ROWS = 576 /* read at once: enough to keep the products busy, and few enough to stay in the cache */ };

const SizePreset fine_tuning_tiers[] = {
	{0, "dropout=0.1 weight-decay=0.01 lr=1e-4 cooldown=0.9 batch=8 epochs=3 patience=2"},
	{1000000, "batch=32 epochs=1"},
	{0},
};

Linear transformer_linear(Model *m, const char *stem, const char *part, int in, int out)
{
	const bool by_input = m->pretrained->family == &gpt2_family;
	Tensor *w = weights_add(&m->weights, by_input ? in : out, by_input ? out : in, 0, "%s.%s.weight", stem, part);

	w->by_input = by_input;
	w->packed_only = m->use.fixed && packed_floats(w->value, !by_input, m->use.precision);
	return (Linear){w, weights_add(&m->weights, 1, out, 0, "%s.%s.bias", stem, part)};
}

Norm transformer_norm(Model *m, const char *stem, const char *part)
{
	const char *dot = *stem ? "." : "";
	Tensor *gain = weights_add(&m->weights, 1, m->pretrained->width, 0, "%s%s%s.gain", stem, dot, part);

	return (Norm){gain, weights_add(&m->weights, 1, m->pretrained->width, 0, "%s%s%s.bias", stem, dot, part),
	              m->pretrained->epsilon};
}

void transformer_layers(Model *m, const char *name, void *body,
                        void (*declare)(Model *m, void *body, int number, const char *stem))
{
	if (m->settings.freeze > m->pretrained->layers)
		fail_usage("--freeze %d: the model has %d layers", m->settings.freeze, m->pretrained->layers);
	for (int i = 0; i < model_depth(m); i++) {
		char *stem = string_printf("%s.%d", name, i);

		declare(m, body, i, stem);
		if (i < m->settings.freeze)
			m->weights.frozen = m->weights.list.count;
		free(stem);
	}
	m->width = m->pretrained->width;
}

Tensor *transformer_output(Model *m, const char *name)
{
	const Pretrained *p = m->pretrained;

	return p->tied ? m->input.embedding : weights_add(&m->weights, p->rows, p->width, 0, "%s", name);
}

Tensor *transformer_words(Batch *p, const Model *m, Tensor *positions)
{
	Tape *t = p->tape;
	int *rows = TAPE_NEW(t, int, p->rows), *places = TAPE_NEW(t, int, p->rows);

	for (int i = 0; i < p->rows; i++) {
		rows[i] = pretrained_row(m->pretrained, p->ids[i]);
		places[i] = batch_position(p, i) - p->items[p->sequence[i]].window;
	}
	return add(t, gather(t, m->input.embedding, rows, p->rows, 1), 1, gather(t, positions, places, p->rows, 1));
}

Tensor *transformer_feed(Tape *t, const Model *m, Tensor *x, Linear ffn_up, Linear ffn_down)
{
	Tensor *h = activate(t, linear(t, x, ffn_up), m->pretrained->activation);

	return dropout(t, linear(t, h, ffn_down), m->settings.dropout, NULL);
}

/* Layers that need no gradient are not recorded, and give their memory back one by one. */
Tensor *transformer_states(Batch *p, const Model *m)
{
	const Family *family = m->pretrained->family;
	Tape *t = p->tape;
	const bool recording = t->recording;
	const int depth = model_depth(m), unrecorded = recording ? m->settings.freeze : depth;
	Tensor *x = unrecorded ? tape_tensor(t, p->rows, m->width) : family->embed(p, m);
	const ArenaMark mark = t->arena.top;

	t->recording = false;
	if (unrecorded)
		mat_copy(x->value, family->embed(p, m)->value);
	for (int i = 0; i < unrecorded; i++) {
		mat_copy(x->value, family->layer(p, m, i, x)->value);
		arena_release(&t->arena, mark);
	}
	t->recording = recording;
	for (int i = unrecorded; i < depth; i++)
		x = family->layer(p, m, i, x);
	return family->finish && depth == m->pretrained->layers ? family->finish(t, m, x) : x;
}

static int count_wanted(const Interval *wanted, int count)
{
	int rows = 0;

	for (int i = 0; i < count; i++)
		rows += wanted[i].to - wanted[i].from;
	return rows;
}

static Tensor *read_group(Tape *t, const Model *m, const Sequence *sequences, const Interval *wanted, int count)
{
	Batch pass = batch_begin(t, sequences, count);
	int *index = TAPE_NEW(t, int, count_wanted(wanted, count)), rows = 0;

	for (int i = 0; i < count; i++)
		for (int position = wanted[i].from; position < wanted[i].to; position++)
			index[rows++] = pass.sequences[i].from + position;
	return gather(t, transformer_states(&pass, m), index, rows, 1);
}

Tensor *transformer_read(Tape *t, const Model *m, const Sequence *sequences, const Interval *wanted, int count)
{
	if (t->recording)
		return read_group(t, m, sequences, wanted, count);
	Tensor *all = tape_tensor(t, count_wanted(wanted, count), m->width);
	const ArenaMark mark = t->arena.top;

	for (int first = 0, done = 0, end; first < count; first = end) {
		end = first + 1;
		for (int rows = sequences[first].to; end < count && (rows += sequences[end].to) <= GROUP_ROWS;)
			end++;
		const Mat states = read_group(t, m, sequences + first, wanted + first, end - first)->value;

		mat_copy(mat_rows(all->value, done, states.rows), states);
		done += states.rows;
		arena_release(&t->arena, mark);
	}
	return all;
}
