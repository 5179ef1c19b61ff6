/* valid_metric.h: one of score's metrics on what a model writes for the held-out sources. */
#pragma once
#include "data/corpus.h"
#include "metric/metric.h"
#include "model/model.h"

/* The metric of that name. It exits unless the metric compares texts, the model writes them and some are held out. */
const Metric *valid_metric_named(const char *name, const Model *m, const Corpus *c);
/* Decodes as gen does by default. Records with the same source count once, with all their targets as references. */
double valid_metric_value(const Metric *metric, const Model *m, Corpus *c);
