/* GPT-2 (Radford et al., 2019): a causal transformer that normalises before each branch. */
#include "layer/transformer.h"

typedef struct {
	Norm before_attention, before_feed;
	Linear project, read; /* to queries, keys and values; from the heads' results */
	Linear ffn_up, ffn_down;
} Layer;

typedef struct {
	Tensor *positions;
	Norm last;
	Layer layers[];
} Body;

static void declare_layer(Model *m, void *body, int number, const char *stem)
{
	const int width = m->pretrained->width, inner = m->pretrained->inner;
	Layer *l = &((Body *)body)->layers[number];

	l->before_attention = transformer_norm(m, stem, "ln_1");
	l->project = transformer_linear(m, stem, "attn.c_attn", width, 3 * width);
	l->read = transformer_linear(m, stem, "attn.c_proj", width, width);
	l->before_feed = transformer_norm(m, stem, "ln_2");
	l->ffn_up = transformer_linear(m, stem, "mlp.c_fc", width, inner);
	l->ffn_down = transformer_linear(m, stem, "mlp.c_proj", inner, width);
}

static void *build(Model *m)
{
	const Pretrained *p = m->pretrained;
	Body *b = memory_new(1, sizeof *b + (size_t)p->layers * sizeof(Layer));

	m->input.embedding = weights_add(&m->weights, p->rows, p->width, 0, "wte.weight");
	b->positions = weights_add(&m->weights, p->positions, p->width, 0, "wpe.weight");
	transformer_layers(m, "h", b, declare_layer);
	b->last = transformer_norm(m, "", "ln_f");
	if (!m->use.vectors)
		m->head.output.w = transformer_output(m, "lm_head.weight");
	return b;
}

static Tensor *embed(Batch *p, const Model *m)
{
	return dropout(p->tape, transformer_words(p, m, ((const Body *)m->body)->positions), m->settings.dropout, NULL);
}

static Tensor *layer(Batch *p, const Model *m, int number, Tensor *x)
{
	const Layer *l = &((const Body *)m->body)->layers[number];
	const int width = m->width;
	const double rate = m->settings.dropout;
	Tape *t = p->tape;
	Tensor *qkv = linear(t, layer_norm(t, x, l->before_attention), l->project);
	const Attending each = {columns(t, qkv, 0, width),
	                        columns(t, qkv, width, width),
	                        columns(t, qkv, 2 * width, width),
	                        p->sequences,
	                        p->count,
	                        remember(p, mat_cols(qkv->value, width, 2 * width))};

	x = add(t, x, 1, dropout(t, linear(t, attend(t, each, m->pretrained->heads, true, rate), l->read), rate, NULL));
	return add(t, x, 1, transformer_feed(t, m, layer_norm(t, x, l->before_feed), l->ffn_up, l->ffn_down));
}

static Tensor *finish(Tape *t, const Model *m, Tensor *x)
{
	return layer_norm(t, x, ((const Body *)m->body)->last);
}

static Features run(Batch *p, const Model *m)
{
	return (Features){.x = transformer_states(p, m)};
}

const Family gpt2_family = {
	{"gpt2", TASK_NEXT_WORD, "", fine_tuning_tiers, FINE_TUNING_PAPER, build, run},
	"GPT2LMHeadModel",
	"transformer.",
	{"n_layer", "n_embd", "n_head", "n_inner", "n_positions", "activation_function", "layer_norm_epsilon"},
	GELU,
	1e-5f,
	true,
	embed,
	layer,
	finish,
};
