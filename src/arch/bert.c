/* BERT (Devlin et al., 2019): a transformer that looks both ways and normalises after each branch. */
#include "arch/bert_body.h"

#define OUTPUT "cls.predictions.decoder.weight"
#define BIAS "cls.predictions.bias"

static void build(Network *n)
{
	const TransformerConfig *c = &n->hparams.transformer;
	MaskedLm *m = NETWORK_KEEP(n, MaskedLm, .transform_activation = c->activation);

	bert_body_build(n, m);
	if (n->options.headless)
		return;
	m->transform = transformer_linear(n, &m->transformer, "cls.predictions", "transform.dense", c->width, c->width);
	m->transform_norm = transformer_norm(n, "cls.predictions", "transform.LayerNorm");
	transformer_head_build(n, OUTPUT, BIAS, NULL);
}

const Architecture bert_architecture = {
	.name = "bert",
	.task = TASK_LM,
	.settings = SETTINGS(BERT_SETTINGS),
	.presets = fine_tuning_presets,
	.paper = SETTINGS(FINE_TUNING_PAPER),
	.huggingface = &(const HuggingFaceLayout){.class_name = "BertForMaskedLM",
                                                  .prefix = "bert.",
                                                  .head = "cls.",
                                                  .masked = true,
                                                  .embedding = BERT_EMBEDDING,
                                                  .output = OUTPUT,
                                                  .bias = BIAS,
                                                  .output_bias = "cls.predictions.decoder.bias"},
	.build = build,
	.forward = masked_lm_forward,
};
