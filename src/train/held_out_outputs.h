/* held_out_outputs.h: score's metrics on what a model writes for the held-out sources. */
#pragma once
#include "data/corpus.h"
#include "metric/metric.h"
#include "model/model.h"

/* An even sample of the distinct sources, each with all its targets as references. */
typedef struct {
	Corpus *corpus;
	Entries sources;    /* the first record that has each */
	Buffer *references; /* [sources.count] each is ended by an LF */
} HeldOutPairs;

typedef struct {
	double value;        /* the mean of the metrics' */
	double length_ratio; /* of the outputs' bytes to those of each source's first reference */
	double sameness;     /* the share of the outputs that repeat an earlier one, less that of those references */
} HeldOutScore;

/* The metric of that name. It exits unless the metric compares texts, the model writes them and some are held out. */
const Metric *valid_metric_named(const char *name, const Model *m, const Corpus *c);
/* Its value for the outputs that gen would write by default now, which until decoding is fitted are greedy. */
double valid_metric_value(const Metric *metric, const Model *m, Corpus *c);

HeldOutPairs held_out_pairs(Corpus *c, const Model *m, size_t most);
/* Of what gen would write by default if the model had these settings. */
HeldOutScore held_out_score(const HeldOutPairs *pairs, MetricList metrics, const Model *m, GenerationConfig config);
void held_out_pairs_free(HeldOutPairs *pairs);
