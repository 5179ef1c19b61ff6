/* RoBERTa (Liu et al., 2019): BERT's body, with byte-level pieces and with positions that start after the padding id.
 */
#include "arch/bert_body.h"

#define OUTPUT "lm_head.decoder.weight"
#define BIAS "lm_head.bias"

/* The layers that bert-score chose for roberta-base and roberta-large. For distilroberta-base the usual rule holds. */
static int scoring_layer(int layers)
{
	return layers == 12 ? 10 : layers == 24 ? 17 : 0;
}

static void build(Network *n)
{
	const TransformerConfig *c = &n->hparams.transformer;
	MaskedLm *m = NETWORK_KEEP(n, MaskedLm, .transform_activation = EXACT_GELU);

	m->transformer.first_position = c->pad + 1;
	m->transformer.scoring_layer = scoring_layer(c->layers);
	bert_body_build(n, m);
	if (n->options.headless)
		return;
	m->transform = transformer_linear(n, &m->transformer, "lm_head", "dense", c->width, c->width);
	m->transform_norm = transformer_norm(n, "lm_head", "layer_norm");
	transformer_head_build(n, OUTPUT, BIAS, NULL);
}

const Architecture roberta_architecture = {
	.name = "roberta",
	.task = TASK_LM,
	.settings = SETTINGS(BERT_SETTINGS, CONFIG(pad, "pad_token_id", .value = 1, .highest = 1 << 16)),
	.presets = fine_tuning_presets,
	.paper = SETTINGS(FINE_TUNING_PAPER),
	.huggingface = &(const HuggingFaceLayout){.class_name = "RobertaForMaskedLM",
                                                  .prefix = "roberta.",
                                                  .masked = true,
                                                  .embedding = BERT_EMBEDDING,
                                                  .output = OUTPUT,
                                                  .bias = BIAS,
                                                  .output_bias = "lm_head.decoder.bias"},
	.build = build,
	.forward = masked_lm_forward,
};
