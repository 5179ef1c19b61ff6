/* hparams.h: the hyper-parameters that give a network its shape. An architecture's table lists those that it uses. */
#pragma once
#include "kernel/pointwise.h"

/* The shape of a pretrained transformer, as its config.json gives it. */
typedef struct {
	int layers, width, heads, positions, vocab_size, token_types;
	int ffn_width; /* -1 for four times `width` */
	Activation activation;
	double epsilon;
	bool tied;     /* the embedding is the output layer */
	bool prompted; /* it has learnt to follow a source and a line feed with a target */
} TransformerConfig;

typedef struct {
	int embedding, hidden, layers, growth, backward, window; /* each member is an option of train(1) */
	int kernel, filters, pool, activation;
	int heads, span, pointer, tie, residual;
	int spelling, features, letter_case;
	TransformerConfig transformer;
} Hparams;
