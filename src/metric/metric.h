/* metric.h: what every metric has in common.
 *
 * A metric turns each line into a few numbers, its sums, and a run of lines into a value by adding those up first. So
 * one definition gives a line's score, a corpus's, and that of any resampling of it. To add a metric, write a file that
 * defines a list of them and name the list in registry.c.
 */
#pragma once
#include "metric/pair.h"

typedef enum { ROUGE_F, ROUGE_PRECISION, ROUGE_RECALL } RougeMeasure;
extern const char *const rouge_measure_names[]; /* NULL-terminated */

typedef struct {
	TokenizeSettings tokenize;
	int rouge_measure;      /* a RougeMeasure */
	const char *wordnet;    /* its folder */
	const char *model;      /* its name, for the signature */
	int layer;              /* of that model, for BERTScore */
	double baseline;        /* BERTScore is rescaled so that this becomes 0, while 1 stays */
	bool closed_vocabulary; /* the model gives unknown words no probability */
	bool ignores_case;      /* it reads its text in lower case */
} MetricSettings;

/* What a model made of one token. */
typedef struct {
	Span word;             /* as written, or a piece as its vocabulary spells it; "</s>" for the end of the line */
	float log_probability; /* natural; -inf for an unknown word in a closed vocabulary */
	bool unknown;          /* scored as the unknown word */
	bool best;             /* the model's first choice */
	bool continues;        /* a piece of the same word as the token before */
} TokenScore;

/* A piece of one text, and its best cosine with a piece of another. */
typedef struct {
	uint32_t piece;
	float cosine;
} PieceMatch;

typedef struct {
	const PieceMatch *at;
	size_t count;
} PieceMatches;

/* Of a hypothesis and one reference. */
typedef struct {
	PieceMatches hyp, ref;
} BertAlignment;

/* What is scored: a hypothesis with any references, or a model's predictions of a text. */
typedef struct {
	Span hyp;
	const Span *refs;
	size_t ref_count;
	const TokenScore *predictions; /* of each token, then of the line's end */
	size_t prediction_count;
	double spelling_nats; /* of the unknown words among those tokens; `hyp` is the text that was predicted */
	const BertAlignment *alignments; /* one for each reference, if a metric is needs_alignment */
} MetricInput;

typedef enum {
	FIGURE_SHARE, /* of 1, which papers give in percent */
	FIGURE_SCORE, /* on a scale of its own */
	FIGURE_RATIO, /* near 1 or below it, but never in percent */
	FIGURE_COUNT,
} FigureKind;

typedef struct {
	const char *name;
	double value;
	FigureKind kind;
} Figure;

/* The parts of a value, such as BLEU's precisions. The first without a name ends them. */
typedef struct {
	Figure at[9];
} MetricDetails;

typedef struct Metric Metric;

/* A metric at work on one system's output. */
typedef struct {
	const Metric *metric;
	const MetricSettings *settings;
	const MetricInput *line;
	Pair *pair;  /* the line, as words; meters with one tokenization share it */
	void *state; /* the metric's own; NULL until it sets it */
} Meter;

typedef enum {
	NEEDS_REFERENCES,
	NEEDS_HYPOTHESIS,
	NEEDS_PREDICTIONS,
	NEEDS_RANKS, /* predictions with `best` set */
} MetricNeeds;

struct Metric {
	const char *name;    /* NULL ends a list */
	const char *variant; /* its part of the signature */
	MetricNeeds needs;
	Tokenization tok;
	int order;
	int sum_count;
	void (*measure)(Meter *m, double *sums); /* of the current line; they start at 0 */
	double (*value)(const Metric *metric, const double *sums);

	/* The rest may be left out. */
	double (*line_value)(const Metric *metric, const double *sums); /* where one line has a formula of its own */
	/* Writes the sums of line i at sums + i * stride, for a metric that must first have seen every line. */
	void (*revise)(Meter *m, double *sums, size_t stride);
	MetricDetails (*details)(const Metric *metric, const double *sums);
	void (*describe)(Meter *m, Buffer *signature); /* adds the settings that `variant` cannot know */
	/* Frees `state`. Unless the metric remembers, that also happens whenever word ids start afresh. */
	void (*release)(void *state);
	bool lower_is_better; /* it counts errors or cost */
	bool has_own_scale;   /* its value is not a share of 1 */
	bool reads_entities;  /* its labels mark entities */
	bool needs_alignment; /* it needs a model to compare the texts first */
	bool remembers;       /* its state holds words of earlier lines */
	bool order_bound;     /* a line's sums depend on the lines before it, so they cannot be resampled */
	double max_cells;     /* the most that the lengths of a hypothesis and a reference may multiply to */
};

typedef ARRAY(const Metric *) MetricList;

/* From names separated by commas. An unknown or repeated name is bad usage. */
MetricList metric_list(const char *names);
bool metric_list_needs(MetricList list, MetricNeeds needs); /* whether any of them does */

static inline bool metric_reads_text(const Metric *metric)
{
	return metric->needs == NEEDS_REFERENCES || metric->needs == NEEDS_HYPOTHESIS;
}

/* sums[0] / sums[1], or 0 if there is nothing to divide by. */
static inline double metric_ratio(const Metric *metric, const double *sums)
{
	(void)metric;
	return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

/* A metric whose value is the plain mean of its lines' scores has these members, and measures with metric_put_score. */
#define METRIC_MEAN .sum_count = 2, .value = metric_ratio

static inline void metric_put_score(double *sums, double score)
{
	sums[0] = score;
	sums[1] = 1;
}

static inline double ratio(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

/* The harmonic mean in which recall weighs beta^2 times as much as precision. */
static inline double f_score(double precision, double recall, double beta)
{
	return ratio((1 + beta * beta) * precision * recall, beta * beta * precision + recall);
}

extern const Metric bleu_metrics[], chrf_metrics[], rouge_n_metrics[], rouge_l_metrics[], rouge_lsum_metrics[],
	rouge_w_metrics[], meteor_metrics[], cider_metrics[], coco_bleu_metrics[], coco_rouge_metrics[],
	conala_bleu_metrics[], distinct_metrics[], repetition_metrics[], bertscore_metrics[], prediction_metrics[],
	bits_per_byte_metrics[], nist_metrics[], ter_metrics[], wer_metrics[], exact_metrics[], label_metrics[];
