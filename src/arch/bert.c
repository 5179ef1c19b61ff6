/* BERT (Devlin et al., 2019): a transformer that looks both ways and normalises after each branch.
 *
 * As a language model it reads "[CLS] prefix [MASK] [SEP]" afresh for each prefix, as in section 2.5.1 of the CANBLWO
 * paper, so it never sees its target. A prefix that is too long loses its start.
 */
#include "arch/presets.h"
#include "layer/transformer.h"

#define EMBEDDING "embeddings.word_embeddings.weight"
#define OUTPUT "cls.predictions.decoder.weight"
#define BIAS "cls.predictions.bias"

enum { SPECIAL_TOKENS = 3 /* around a prefix */ };

typedef struct {
	Transformer transformer;
	Linear transform;
	Norm transform_norm;
} Body;

static void build_block(Network *n, const Transformer *t, TransformerBlock *block, const char *stem)
{
	const int width = n->hparams.transformer.width, ffn = n->hparams.transformer.ffn_width;

	block->query = transformer_linear(n, t, stem, "attention.self.query", width, width);
	block->key = transformer_linear(n, t, stem, "attention.self.key", width, width);
	block->value = transformer_linear(n, t, stem, "attention.self.value", width, width);
	block->attention_output = transformer_linear(n, t, stem, "attention.output.dense", width, width);
	block->attention_norm = transformer_norm(n, stem, "attention.output.LayerNorm");
	block->ffn_up = transformer_linear(n, t, stem, "intermediate.dense", width, ffn);
	block->ffn_down = transformer_linear(n, t, stem, "output.dense", ffn, width);
	block->ffn_norm = transformer_norm(n, stem, "output.LayerNorm");
}

static int masked_length(const Network *n, int position)
{
	return MIN(position + SPECIAL_TOKENS, n->hparams.transformer.positions);
}

static void build(Network *n)
{
	const TransformerConfig *c = &n->hparams.transformer;
	Body *body = NETWORK_KEEP(n, Body, 0);
	Transformer *t = &body->transformer;

	n->embedding = weights_add(&n->weights, c->vocab_size, c->width, 0, EMBEDDING);
	t->positions = weights_add(&n->weights, c->positions, c->width, 0, "embeddings.position_embeddings.weight");
	t->token_types =
		weights_add(&n->weights, c->token_types, c->width, 0, "embeddings.token_type_embeddings.weight");
	t->embedding_norm = transformer_norm(n, "embeddings", "LayerNorm");
	transformer_build(n, t, "encoder.layer", build_block);
	n->bidirectional = true;
	n->row_cost = masked_length;
	if (n->options.headless)
		return;
	body->transform = transformer_linear(n, t, "cls.predictions", "transform.dense", c->width, c->width);
	body->transform_norm = transformer_norm(n, "cls.predictions", "transform.LayerNorm");
	transformer_head_build(n, OUTPUT, BIAS);
}

static Sequence masked_prefix(Tape *t, const Network *n, const Id *ids, int position)
{
	const Tokenizer *tokenizer = n->processor.tokenizer;
	const int length = masked_length(n, position), pieces = length - SPECIAL_TOKENS;
	Id *masked = TAPE_NEW(t, Id, length);

	masked[0] = tokenizer->bos;
	memcpy(masked + 1, ids + position + 1 - pieces, sizeof *ids * (size_t)pieces);
	masked[length - 2] = tokenizer->mask;
	masked[length - 1] = tokenizer->eos;
	return (Sequence){.ids = masked, .to = length};
}

/* Positions that are not asked get zeros. */
static Features forward(const Batch *b, const Network *n)
{
	const Body *body = n->body;
	const Positions asked = positions_asked(b);
	Tape *t = b->tape;
	Sequence *prefixes = TAPE_NEW(t, Sequence, asked.count);
	Interval *masks = TAPE_NEW(t, Interval, asked.count);
	int *answers = TAPE_NEW(t, int, b->rows);

	for (int row = 0; row < b->rows; row++)
		answers[row] = NO_ROW;
	for (int i = 0; i < asked.count; i++) {
		answers[asked.at[i].row] = i;
		prefixes[i] = masked_prefix(t, n, asked.at[i].sequence->ids, asked.at[i].index);
		masks[i] = (Interval){prefixes[i].to - 2, prefixes[i].to - 1};
	}
	Tensor *x = linear(t, network_read(n, t, prefixes, masks, asked.count, b->dropout), body->transform);

	x = layer_norm(t, activate(t, x, n->hparams.transformer.activation), body->transform_norm);
	return (Features){.x = gather(t, x, answers, b->rows, 1)};
}

const Architecture bert_architecture = {
	.name = "bert",
	.task = TASK_LM,
	.settings = SETTINGS(TRANSFORMER_SETTINGS("num_hidden_layers", "hidden_size", "num_attention_heads",
                                                  "intermediate_size", "max_position_embeddings"),
                             CONFIG(token_types, "type_vocab_size", .value = 2, .lowest = 1, .highest = 1 << 16),
                             CONFIG(activation, "hidden_act", .value = EXACT_GELU),
                             CONFIG(epsilon, "layer_norm_eps", .value = 1e-12)),
	.presets = fine_tuning_presets,
	.paper = SETTINGS(FINE_TUNING_PAPER),
	.huggingface = &(const HuggingFaceLayout){.class_name = "BertForMaskedLM",
                                                  .prefix = "bert.",
                                                  .masked = true,
                                                  .embedding = EMBEDDING,
                                                  .output = OUTPUT,
                                                  .bias = BIAS,
                                                  .output_bias = "cls.predictions.decoder.bias"},
	.build = build,
	.forward = forward,
};
