/* BERT (Devlin et al., 2019): a transformer that looks both ways and normalises after each branch.
 *
 * As a next-word model it reads "[CLS] prefix [MASK] [SEP]" afresh for each prefix, as in section 2.5.1 of the CANBLWO
 * paper, so it never sees its target. A prefix that is too long loses its start.
 */
#include "layer/transformer.h"

typedef struct {
	Linear queries, keys, values, read;
	Linear ffn_up, ffn_down;
	Norm after_attention, after_feed;
} Layer;

typedef struct {
	Tensor *positions, *types;
	Norm embedded;
	Linear transform;
	Norm transformed;
	Layer layers[];
} Body;

static void declare_layer(Model *m, void *body, int number, const char *stem)
{
	const int width = m->pretrained->width, inner = m->pretrained->inner;
	Layer *l = &((Body *)body)->layers[number];

	l->queries = transformer_linear(m, stem, "attention.self.query", width, width);
	l->keys = transformer_linear(m, stem, "attention.self.key", width, width);
	l->values = transformer_linear(m, stem, "attention.self.value", width, width);
	l->read = transformer_linear(m, stem, "attention.output.dense", width, width);
	l->after_attention = transformer_norm(m, stem, "attention.output.LayerNorm");
	l->ffn_up = transformer_linear(m, stem, "intermediate.dense", width, inner);
	l->ffn_down = transformer_linear(m, stem, "output.dense", inner, width);
	l->after_feed = transformer_norm(m, stem, "output.LayerNorm");
}

static void *build(Model *m)
{
	const Pretrained *p = m->pretrained;
	Body *b = memory_new(1, sizeof *b + (size_t)p->layers * sizeof(Layer));

	m->input.embedding = weights_add(&m->weights, p->rows, p->width, 0, "embeddings.word_embeddings.weight");
	b->positions = weights_add(&m->weights, p->positions, p->width, 0, "embeddings.position_embeddings.weight");
	b->types = weights_add(&m->weights, p->types, p->width, 0, "embeddings.token_type_embeddings.weight");
	b->embedded = transformer_norm(m, "embeddings", "LayerNorm");
	transformer_layers(m, "encoder.layer", b, declare_layer);
	if (m->use.vectors)
		return b;
	b->transform = transformer_linear(m, "cls.predictions", "transform.dense", p->width, p->width);
	b->transformed = transformer_norm(m, "cls.predictions", "transform.LayerNorm");
	m->head.output.w = transformer_output(m, "cls.predictions.decoder.weight");
	m->head.output.b = weights_add(&m->weights, 1, p->rows, 0, "cls.predictions.bias");
	return b;
}

static Tensor *embed(Batch *p, const Model *m)
{
	const Body *b = m->body;
	Tape *t = p->tape;
	const int *first_type = memset(TAPE_NEW(t, int, p->rows), 0, sizeof(int) * (size_t)p->rows);
	Tensor *x = add(t, transformer_words(p, m, b->positions), 1, gather(t, b->types, first_type, p->rows, 1));

	return dropout(t, layer_norm(t, x, b->embedded), m->settings.dropout, NULL);
}

static Tensor *layer(Batch *p, const Model *m, int number, Tensor *x)
{
	const Layer *l = &((const Body *)m->body)->layers[number];
	const double rate = m->settings.dropout;
	Tape *t = p->tape;
	Tensor *queries = linear(t, x, l->queries), *keys = linear(t, x, l->keys), *values = linear(t, x, l->values);
	Tensor *z = attend(t, (Attending){queries, keys, values, p->sequences, p->count, NULL}, m->pretrained->heads,
	                   false, rate);

	x = layer_norm(t, add(t, x, 1, dropout(t, linear(t, z, l->read), rate, NULL)), l->after_attention);
	return layer_norm(t, add(t, x, 1, transformer_feed(t, m, x, l->ffn_up, l->ffn_down)), l->after_feed);
}

static Sequence masked_prefix(Tape *t, const Model *m, const Id *ids, int position)
{
	const int length = model_row_cost(m, position), words = length - BERT_MARKS;
	Id *masked = TAPE_NEW(t, Id, length);

	masked[0] = ID_BOS;
	memcpy(masked + 1, ids + position + 1 - words, sizeof *ids * (size_t)words);
	masked[length - 2] = pretrained_id(m->pretrained, subword_special_ids(m->pretrained->pieces).mask);
	masked[length - 1] = ID_EOS;
	return (Sequence){.ids = masked, .to = length};
}

/* Positions that are not asked get zeros. */
static Features run(Batch *p, const Model *m)
{
	const Body *b = m->body;
	Tape *t = p->tape;
	Sequence *prefixes = TAPE_NEW(t, Sequence, p->rows);
	Interval *masks = TAPE_NEW(t, Interval, p->rows);
	int *answers = TAPE_NEW(t, int, p->rows), count = 0;

	for (int row = 0; row < p->rows; row++) {
		const Sequence *item = &p->items[p->sequence[row]];

		answers[row] = batch_position(p, row) < item->asked ? NO_ROW : count;
		if (answers[row] != NO_ROW) {
			prefixes[count] = masked_prefix(t, m, item->ids, batch_position(p, row));
			masks[count] = (Interval){prefixes[count].to - 2, prefixes[count].to - 1};
			count++;
		}
	}
	Tensor *x = linear(t, transformer_read(t, m, prefixes, masks, count), b->transform);

	x = layer_norm(t, activate(t, x, m->pretrained->activation), b->transformed);
	return (Features){.x = gather(t, x, answers, p->rows, 1)};
}

const Family bert_family = {
	{"bert", TASK_NEXT_WORD, "", fine_tuning_tiers, FINE_TUNING_PAPER, build, run},
	"BertForMaskedLM",
	"bert.",
	{"num_hidden_layers", "hidden_size", "num_attention_heads", "intermediate_size", "max_position_embeddings",
         "hidden_act", "layer_norm_eps"},
	EXACT_GELU,
	1e-12f,
	false,
	embed,
	layer,
	NULL,
};
