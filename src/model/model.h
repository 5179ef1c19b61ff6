/* model.h: a model is a body, which maps tokens to features, and a head, which maps features to probabilities.
 *
 * An ARPA file is a model with no architecture: a head that holds only n-grams.
 */
#pragma once
#include "model/embedder.h"
#include "model/pretrained.h"
#include "model/settings.h"
#include "ngram/backoff.h"
#include "ngram/counts.h"
#include "nn/ops.h"
#include "nn/weights.h"

typedef struct Model Model;

typedef enum {
	TASK_NEXT_WORD,
	TASK_VECTORS,   /* the next word in each direction, for the sake of the states */
	TASK_PAIR,      /* a target for a source */
	TASK_LABEL,     /* a label for each word of a source */
	TASK_SENTENCES, /* a label for each sentence of a source: whether it belongs in the summary */
} Task;

enum { LABEL_LEFT = ID_FIRST_WORD, LABEL_CHOSEN }; /* of a sentence */

/* A row for each position fed. */
typedef struct {
	Tensor *x;
	/* The weights that best show where the model looks, if it has any: as `softmax` gives them over `seen`. */
	Tensor *attention;
	int heads;
	const Interval *seen;
	/* With a pointer: [rows, 1 + places] scores for the softmax over the vocabulary, then for each word of
	 * `pointed`. */
	Tensor *pointer;
	const Interval *pointed;
} Features;

/* Default settings for texts of at least this many tokens, on top of those for smaller ones. */
typedef struct {
	uint64_t tokens;
	const char *settings; /* NULL ends a list */
} SizePreset;

typedef struct {
	const char *name;
	Task task;
	const char *shape;       /* its default shape, which names every shape setting that it uses */
	const SizePreset *tiers; /* the other defaults, smallest texts first */
	const char *paper;       /* settings for --preset paper, on top of settings_base */
	/* Declares the body's weights and sets m->width and m->attends. The result is m->body, one block that free()
	 * releases. */
	void *(*build)(Model *m);
	Features (*run)(Batch *p, const Model *m);
} Architecture;

extern const Architecture rnn_architecture, lstm_architecture, bilstm_architecture, bilstm_attention_architecture,
	canblwo_architecture, bilm_architecture, seq2seq_architecture, tagger_architecture, extract_architecture;

typedef struct {
	Tensor *embedding;
	Tensor *bytes; /* spelling */
	Linear filters, spelt;
	Tensor *features;
	Tensor *layer_scores; /* an embedder's vectors */
	Linear from_vectors;
} Input;

/* What the training targets had in common, which gen follows unless it is told otherwise. 0 is no rule. */
typedef struct {
	int min_tokens, no_repeat;
	int sentences; /* in a summary */
} GenerationConfig;

typedef struct {
	Linear adapter; /* to the embedding's size, if it is tied and the features have another */
	Linear output;
	Tensor narrow;                 /* the output weight in integers, if head_narrow has made it, */
	float *deviations;             /* and what its inputs are multiplied by */
	Linear pointer;                /* queries, keys and the softmax's score, for pointing into the text so far */
	Backoff *ngrams;               /* NULL without a mix */
	float shares[NGRAM_MAX_ORDER]; /* of the n-grams in the mix, by backoff_matched */
} Head;

enum { LAYER_LAST = -1, LAYER_FOR_SCORES = -2 /* three quarters of the way up */ };

/* What a model is loaded for. {0} is for anything. */
typedef struct {
	bool fixed;          /* it is only run: neither trained nor stored */
	Precision precision; /* of its products when it is run */
	bool as_trained;     /* if it is a file, take the precision of its training instead */
	bool vectors;        /* only its states are wanted: BERT and GPT-2 then have no head, */
	int layer;           /* and no layers above this one, counting their embeddings as 0 */
} LoadOptions;

enum { BERT_MARKS = 3 /* around a prefix */ };

struct Model {
	const Architecture *architecture;
	Settings settings;
	LoadOptions use;
	Pretrained *pretrained; /* for BERT and GPT-2, whose `vocab` is empty; else NULL */
	Vocab vocab;
	Vocab spellings; /* of the same words, if `vocab` has them in lower case */
	Vocab labels;    /* for the two tasks that have them */
	EmbedderName vectors;
	GenerationConfig generation;
	Embedder *embedder; /* NULL in training, where the stream brings the vectors */
	Weights weights;
	Input input;
	void *body;
	int width;    /* of the features */
	bool attends; /* whether they come with attention weights */
	Head head;
};

const char *const *architecture_names(void);              /* NULL-terminated */
const Architecture *architecture_named(const char *name); /* or NULL */

/* With all weights zero. It takes over the outline's fields up to `habits`. Settings that do not fit together exit. */
Model *model_new(Model outline);
Model *model_declare(Model outline); /* the same, but its weights have no memory yet */
void model_free(Model *m);           /* NULL is allowed */
Features model_run(const Model *m, Batch *p);

static inline Task model_task(const Model *m)
{
	return m->architecture ? m->architecture->task : TASK_NEXT_WORD;
}

static inline bool task_has_source(Task task)
{
	return task >= TASK_PAIR;
}

static inline bool model_reads_source(const Model *m)
{
	return task_has_source(model_task(m));
}

static inline bool model_folds_case(const Model *m)
{
	return m->settings.letter_case != CASE_EXACT;
}

/* GPT-2 reads a source as the start of its text. */
static inline bool model_takes_pairs(const Model *m)
{
	return model_reads_source(m) || (m->pretrained && m->pretrained->pairs);
}

static inline bool model_gives_labels(const Model *m)
{
	return model_task(m) >= TASK_LABEL;
}

static inline const Vocab *model_outputs(const Model *m)
{
	return model_gives_labels(m) ? &m->labels : &m->vocab;
}

/* The number of ids that it can give, copied words aside. */
static inline int model_output_count(const Model *m)
{
	return m->pretrained ? ID_FIRST_WORD + m->pretrained->rows : (int)vocab_size(model_outputs(m));
}

/* A view of the network alone, which is not to be freed. */
static inline Model model_without_mix(const Model *m)
{
	Model alone = *m;

	alone.head.ngrams = NULL;
	return alone;
}

/* A text is learnt and judged this many times: forwards, then reversed. */
static inline int model_directions(const Model *m)
{
	return model_task(m) == TASK_VECTORS ? 2 : 1;
}

/* The most words that a text may have. The cost is quadratic where a window or span is unbounded. */
int model_longest_text(const Model *m);
bool model_reads_any_length(const Model *m);
/* A measure of the memory that a pass needs for one more position, in plain rows. */
int model_row_cost(const Model *m, int position);
/* Whether it reads each prefix afresh, and so needs no earlier position to have been fed. */
bool model_rereads(const Model *m);
/* The most positions that a state can hold, after which it must start again from later ones. */
int model_context(const Model *m);
int model_depth(const Model *m); /* the layers of BERT or GPT-2 that it has */
