/* transformer.h: what BERT and GPT-2 share. Their weights have the names that transformers gives them, less its prefix.
 */
#pragma once
#include "model/model.h"

typedef struct {
	const char *layers, *width, *heads, *inner, *positions, *activation, *epsilon;
} ConfigKeys;

struct Family {
	Architecture architecture;
	const char *class_name; /* in transformers */
	const char *prefix;     /* of the names of the body's weights */
	ConfigKeys keys;
	Activation activation; /* where config.json is silent */
	float epsilon;
	bool causal; /* a position sees no later one */
	Tensor *(*embed)(Batch *p, const Model *m);
	Tensor *(*layer)(Batch *p, const Model *m, int number, Tensor *x);
	Tensor *(*finish)(Tape *t, const Model *m, Tensor *x); /* after the last layer; may be NULL */
};

extern const Family gpt2_family, bert_family;
extern const SizePreset fine_tuning_tiers[];

/* The papers give no settings for fine-tuning; these are the defaults of transformers' Trainer. */
#define FINE_TUNING_PAPER "dropout=0.1 lr=5e-5 cooldown=1 batch=8 epochs=3 patience=0 keep=last hold-out=0"

/* For a build function. The names are "STEM.PART.weight" and "STEM.PART.bias". */
Linear transformer_linear(Model *m, const char *stem, const char *part, int in, int out);
Norm transformer_norm(Model *m, const char *stem, const char *part);
/* Calls `declare` with the stem "NAME.N" for each layer that the model is to have, and freezes the lowest. */
void transformer_layers(Model *m, const char *name, void *body,
                        void (*declare)(Model *m, void *body, int number, const char *stem));
Tensor *transformer_output(Model *m, const char *name); /* the embedding, or if it is not tied a weight of that name */

/* For a layer. */
Tensor *transformer_words(Batch *p, const Model *m, Tensor *positions); /* each row's embedding plus its position's */
Tensor *transformer_feed(Tape *t, const Model *m, Tensor *x, Linear ffn_up, Linear ffn_down); /* with its dropout */
Tensor *transformer_states(Batch *p, const Model *m); /* after all the layers that the model has */

/* The states at the positions wanted[i] of each sequence, end to end. Each is fed whole, and fits the context. */
Tensor *transformer_read(Tape *t, const Model *m, const Sequence *sequences, const Interval *wanted, int count);
