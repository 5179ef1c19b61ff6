/* architecture.h: the Architecture interface. Each file of this folder gives one, and model/registry.c lists them. */
#pragma once
#include "arch/recipe.h"
#include "io/json_config.h"
#include "layer/network.h"

/* Defaults for texts of at least this many tokens, on top of those for smaller ones. A list ends in {0}. */
typedef struct {
	uint64_t tokens;
	const Setting *settings;
} SizePreset;

/* How transformers stores an architecture. Such a model starts from a folder, which also brings its tokenizer. */
typedef struct {
	const char *class_name;
	const char *prefix;              /* of the names of the body's weights */
	const char *head;                /* how the names of the others start, unless with "lm_head."; or NULL */
	bool masked;                     /* it predicts at its tokenizer's mask token */
	const char *embedding, *output;  /* the two weights that tie_word_embeddings makes one */
	const char *embedding_copies[2]; /* an encoder's and a decoder's names for the embedding that they share */
	const char *bias, *output_bias;  /* two names of the output's bias, of which the second wins; or NULL */
	const char *fixed_bias;          /* an output bias [1, vocab_size] that never learns, and is zeros if missing */
	/* Called on a folder's config.json, unless it is NULL. It refuses what the architecture cannot follow, and sets
	 * the keys that transformers derives from others.
	 */
	void (*settle)(JsonConfig config);
} HuggingFaceLayout;

typedef struct {
	const char *name; /* for a folder, its model_type */
	Task task;
	/* Its defaults. Every shape setting that it uses is here, and so is each training setting that not all use. */
	const Setting *settings;
	const SizePreset *presets;            /* smallest texts first */
	const Setting *paper;                 /* for --preset paper, on top of recipe_base */
	const HuggingFaceLayout *huggingface; /* or NULL, if it learns from scratch */

	void (*build)(Network *n); /* declares the weights, the cache slots, the context and the head */
	/* If it reads a source: the rows that `forward` finds in Batch.encoded, with a range for each source. It runs
	 * once for a source, however long the target and wide the beam.
	 */
	Context (*encode)(const Batch *sources, const Network *n);
	Features (*forward)(const Batch *b, const Network *n);
} Architecture;

extern const Architecture rnn_architecture, lstm_architecture, bilstm_architecture, bilstm_attention_architecture,
	canblwo_architecture, bilm_architecture, seq2seq_architecture, tagger_architecture, extract_architecture,
	bert_architecture, roberta_architecture, distilbert_architecture, gpt2_architecture, llama_architecture,
	bart_architecture, t5_architecture;
