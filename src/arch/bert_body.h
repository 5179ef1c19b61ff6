/* bert_body.h: the embeddings and blocks that BERT and RoBERTa share, with their keys in config.json. */
#pragma once
#include "arch/presets.h"
#include "layer/masked_lm.h"

#define BERT_EMBEDDING "embeddings.word_embeddings.weight"
#define BERT_SETTINGS                                                                                                  \
	TRANSFORMER_SETTINGS("num_hidden_layers", "hidden_size", "num_attention_heads", "intermediate_size",           \
	                     "max_position_embeddings"),                                                               \
		CONFIG(token_types, "type_vocab_size", .value = 2, .lowest = 1, .highest = 1 << 16),                   \
		CONFIG(activation, "hidden_act", .value = EXACT_GELU),                                                 \
		CONFIG(epsilon, "layer_norm_eps", .value = 1e-12)

void bert_body_build(Network *n, MaskedLm *m);
