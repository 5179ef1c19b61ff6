#include "model/model.h"

#include "layer/head.h"
#include "layer/input.h"
#include "layer/transformer.h"

enum {
	LONGEST_UNBOUNDED = 256,
	LONGEST_PAIR = 4096,
	LONGEST_LABELLED = 1 << 15,
	LONGEST_TEXT = 1 << 28,
	PREFIX_ROWS_PER_ROW = 16
};

static const Architecture *const architectures[] = {
	&canblwo_architecture,          &rnn_architecture,  &lstm_architecture,    &bilstm_architecture,
	&bilstm_attention_architecture, &bilm_architecture, &seq2seq_architecture, &extract_architecture,
	&tagger_architecture,
};

const char *const *architecture_names(void)
{
	static const char *names[COUNT_OF(architectures) + 1];

	for (size_t i = 0; i < COUNT_OF(architectures); i++)
		names[i] = architectures[i]->name;
	return names;
}

const Architecture *architecture_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(architectures); i++)
		if (strcmp(architectures[i]->name, name) == 0)
			return architectures[i];
	return NULL;
}

Model *model_declare(Model outline)
{
	Model *m = NEW(Model, 1);

	*m = outline;
	if (!m->pretrained)
		input_build(m);
	m->body = m->architecture->build(m);
	if (!m->pretrained)
		head_build(m);
	return m;
}

Model *model_new(Model outline)
{
	Model *m = model_declare(outline);

	weights_allocate(&m->weights);
	return m;
}

void model_free(Model *m)
{
	if (!m)
		return;
	backoff_free(m->head.ngrams);
	free(m->head.narrow.packed.panels);
	free(m->head.deviations);
	weights_free(&m->weights);
	pretrained_free(m->pretrained);
	vocab_free(&m->vocab);
	vocab_free(&m->spellings);
	vocab_free(&m->labels);
	free(m->vectors.path);
	embedder_free(m->embedder);
	free(m->body);
	free(m);
}

Features model_run(const Model *m, Batch *p)
{
	return m->architecture ? head_prepare(m, p, m->architecture->run(p, m)) : (Features){0};
}

int model_longest_text(const Model *m)
{
	const Settings *s = &m->settings;

	if ((s->backward && !s->window) || ((s->heads || (s->pointer && !model_reads_source(m))) && !s->span))
		return LONGEST_UNBOUNDED;
	return model_gives_labels(m) ? LONGEST_LABELLED : model_reads_source(m) ? LONGEST_PAIR : LONGEST_TEXT;
}

bool model_reads_any_length(const Model *m)
{
	return model_longest_text(m) == LONGEST_TEXT;
}

int model_row_cost(const Model *m, int position)
{
	const Settings *s = &m->settings;

	if (model_rereads(m))
		return MIN(position + BERT_MARKS, m->pretrained->positions);
	return 1 + (s->backward ? MIN(position, s->window ? s->window : position) / PREFIX_ROWS_PER_ROW : 0);
}

bool model_rereads(const Model *m)
{
	return m->pretrained && !m->pretrained->family->causal;
}

int model_context(const Model *m)
{
	return m->pretrained && m->pretrained->family->causal ? m->pretrained->positions : INT32_MAX;
}

int model_depth(const Model *m)
{
	const int layers = m->pretrained->layers;

	if (!m->use.vectors || m->use.layer == LAYER_LAST)
		return layers;
	if (m->use.layer > layers)
		fail_usage("--layer %d: the model has %d layers", m->use.layer, layers);
	return m->use.layer == LAYER_FOR_SCORES ? layers - layers / 4 : m->use.layer;
}
