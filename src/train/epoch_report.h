/* epoch_report.h: the table that train writes, a row an epoch. */
#pragma once
#include "layer/head.h"
#include "metric/metric.h"

typedef struct {
	uint64_t epoch; /* 0 for the starting model */
	LossStats training, valid;
	double training_seconds; /* of this epoch */
	double seconds;          /* since the run began */
	const Metric *metric;    /* that chooses the epoch, or NULL */
	double metric_value;
} EpochFigures;

void epoch_report_header(Buffer *out, const Metric *metric);
void epoch_report_row(Buffer *out, const EpochFigures *e);
