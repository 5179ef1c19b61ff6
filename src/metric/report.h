/* report.h: scores one or more systems and writes score's report. */
#pragma once
#include "base/option.h"
#include "io/output.h"
#include "metric/resample.h"

typedef struct {
	FILE *out;
	int digits;
	bool lines;      /* a row for each line, written as soon as it is known, in place of one for each metric */
	bool by_system;  /* a row for each system, in place of one for each metric */
	bool json;       /* JSON Lines, in place of TSV */
	bool percent;    /* shares are multiplied by 100 */
	bool details;    /* adds the parts of each value, as rows or columns like the metrics' own */
	bool confidence; /* adds `low` and `high` */
	bool paired_bootstrap; /* the test between systems, in place of approximate randomisation */
	Resampling resampling;
} ReportSettings;

typedef struct Report Report;

/* With several systems it adds the columns `system` and `p_value`. It borrows the names and the metrics' settings. */
Report *report_new(TextList systems, MetricList metrics, const MetricSettings *metric_settings,
                   ReportSettings settings);
/* Every system gets a line, in order, before any gets its next. */
void report_add(Report *r, size_t system, const MetricInput *line);
void report_finish(Report *r); /* writes what remains, warns, and frees the report */
