#include "model/model.h"

#include "token/template.h"

enum { MAX_PAIR_WORDS = 4096, MAX_LABELLED_WORDS = 1 << 15, ENCODER_SLOT = 0 };

Model *model_new(ModelSpec spec)
{
	const Architecture *a = spec.architecture;
	Model *m = NEW(Model, 1);

	*m = (Model){
		.architecture = a, .config = spec.config, .embedder = spec.embedder, .training = spec.recipe.training};
	m->network = (Network){
		.hparams = spec.recipe.hparams,
		.options = spec.options,
		.processor = {.task = a->task,
	                      .tokenizer = spec.tokenizer,
	                      .target_tokenizer = spec.labels ? spec.labels : spec.tokenizer,
	                      .source_template = json_string_value(json_object_get(spec.config, TEMPLATE_KEY)),
	                      .reads_words = spec.tokenizer->truecaser,
	                      .max_words = spec.labels ? MAX_LABELLED_WORDS
	                                   : a->encode ? MAX_PAIR_WORDS
	                                               : MAX_TEXT_WORDS},
		.vectors_in = spec.embedder.layout,
		.pooled_in = spec.embedder.pooling,
		.frozen_layers = m->training.freeze,
		.cache_slots = ENCODER_SLOT + 1,
		.context = INT32_MAX,
	};
	a->build(&m->network);
	return m;
}

void model_free(Model *m)
{
	if (!m)
		return;
	const Processor *p = &m->network.processor;

	if (p->target_tokenizer != p->tokenizer)
		p->target_tokenizer->free(p->target_tokenizer);
	if (p->tokenizer) /* unless a model that is fine-tuned from this one has taken it over */
		p->tokenizer->free(p->tokenizer);
	weights_free(&m->network.weights);
	arena_free(&m->network.arena);
	json_decref(m->config);
	backoff_free(m->mix.ngrams);
	generation_config_free(&m->generation);
	free(m->embedder.path);
	free(m);
}

Features model_forward(const Model *m, Batch *b)
{
	const Network *n = &m->network;

	if (b->sources) {
		b->just_encoded = b->sources->rows ? m->architecture->encode(b->sources, n) : (Context){0};
		b->encoded = source_cache(b, ENCODER_SLOT, b->just_encoded);
	}
	const Features f = m->architecture->forward(b, n);

	return n->head->forward ? n->head->forward(n->head, b, f) : f;
}
