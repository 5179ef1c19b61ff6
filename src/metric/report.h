/* report.h: scores one or more systems and writes score's report, as TSV. */
#pragma once
#include "base/option.h"
#include "io/output.h"
#include "metric/resample.h"

typedef struct {
	FILE *out;
	int digits;
	bool lines;      /* a row for each line, written as soon as it is known, in place of a row for each metric */
	bool confidence; /* adds the columns `low` and `high` */
	Resampling resampling;
} ReportSettings;

typedef struct Report Report;

/* With several systems it adds the columns `system` and `p_value`. It borrows the names and the metrics' settings. */
Report *report_new(TextList systems, MetricList metrics, const MetricSettings *metric_settings,
                   ReportSettings settings);
/* Every system gets a line, in order, before any gets its next. */
void report_add(Report *r, size_t system, const MetricInput *line);
void report_finish(Report *r); /* writes what remains, warns, and frees the report */
