#include "metric/report.h"

#include <math.h>

#include "metric/input_warnings.h"

typedef struct {
	const char *name;
	Scorer *scorer;
	InputWarnings warnings;
} System;

struct Report {
	ARRAY(System) systems;
	ReportSettings settings;
	Buffer row, signature;
};

Report *report_new(TextList systems, MetricList metrics, const MetricSettings *metric_settings, ReportSettings settings)
{
	Report *r = NEW(Report, 1);
	const bool resamples = !settings.lines && (settings.confidence || systems.count > 1);

	r->settings = settings;
	for (size_t i = 0; i < systems.count; i++)
		ARRAY_PUSH(r->systems,
		           (System){.name = systems.at[i], .scorer = scorer_new(metrics, metric_settings, resamples)});
	return r;
}

static const char *file_name(const System *system)
{
	return strcmp(system->name, "-") ? system->name : "stdin";
}

/* A file's name may hold a tab or an LF, which must not break the row. */
static void put_text(Report *r, const char *text)
{
	for (; *text; text++)
		buffer_put(&r->row, (unsigned char)*text < ' ' ? ' ' : *text);
	buffer_put(&r->row, '\t');
}

/* NaN leaves the field empty. */
static void put_value(Report *r, double value)
{
	if (!isnan(value))
		buffer_printf(&r->row, "%.*f", r->settings.digits, value);
	buffer_put(&r->row, '\t');
}

static void end_row(Report *r)
{
	output_line(r->settings.out, (Span){r->row.at, r->row.count - 1});
	r->row.count = 0;
}

static void write_line_header(Report *r)
{
	const Scorer *s = r->systems.at[0].scorer;

	put_text(r, "line");
	for (size_t c = 0; c < s->columns.count; c++)
		put_text(r, s->columns.at[c].meter.metric->name);
	if (r->systems.count > 1)
		put_text(r, "system");
	end_row(r);
}

static void write_line(Report *r, size_t system, size_t line)
{
	const Scorer *s = r->systems.at[system].scorer;

	if (system == 0 && line == 0)
		write_line_header(r);
	buffer_printf(&r->row, "%zu\t", line + 1);
	for (size_t c = 0; c < s->columns.count; c++)
		put_value(r, column_line_value(&s->columns.at[c], scorer_row(s, line)));
	if (r->systems.count > 1)
		put_text(r, r->systems.at[system].name);
	end_row(r);
}

void report_add(Report *r, size_t system, const MetricInput *line)
{
	Scorer *s = r->systems.at[system].scorer;
	const Metric *refusing = scorer_add(s, line);

	if (refusing)
		fail("%s:%zu: too long for %s: the hypothesis's words times a reference's may be at most %.0e",
		     file_name(&r->systems.at[system]), s->line_count, refusing->name, refusing->max_cells);
	input_warnings_add(&r->systems.at[system].warnings, line, s);
	if (r->settings.lines && !s->keeps_rows)
		write_line(r, system, s->line_count - 1);
}

static void write_metric_header(Report *r)
{
	buffer_printf(&r->row, "metric\tvalue\tsignature\t%s%s", r->settings.confidence ? "low\thigh\t" : "",
	              r->systems.count > 1 ? "system\tp_value\t" : "");
	end_row(r);
}

static void put_signature(Report *r, Scorer *s, size_t column)
{
	const Resampling how = r->settings.resampling;

	r->signature.count = 0;
	scorer_describe(s, column, &r->signature);
	if (r->settings.confidence || r->systems.count > 1)
		buffer_printf(&r->signature, "|resamples:%d|seed:%llu", how.count, (unsigned long long)how.seed);
	put_text(r, buffer_string(&r->signature));
}

/* Each system after the first is tested against the first. */
static void write_metrics(Report *r, const System *system)
{
	const Resampling how = r->settings.resampling;
	Scorer *s = system->scorer;
	Percentiles *intervals = r->settings.confidence ? resample_intervals(s, how) : NULL;
	double *p_values = system > r->systems.at ? resample_p_values(r->systems.at[0].scorer, s, how) : NULL;

	for (size_t c = 0; c < s->columns.count; c++) {
		put_text(r, s->columns.at[c].meter.metric->name);
		put_value(r, column_value(&s->columns.at[c], s->total));
		put_signature(r, s, c);
		if (intervals) {
			put_value(r, intervals[c].low);
			put_value(r, intervals[c].high);
		}
		if (r->systems.count > 1) {
			put_text(r, system->name);
			put_value(r, p_values ? p_values[c] : NAN);
		}
		end_row(r);
	}
	free(intervals);
	free(p_values);
}

static void write_rest(Report *r)
{
	const Scorer *first = r->systems.at[0].scorer;

	if (!r->settings.lines) {
		write_metric_header(r);
		for (size_t i = 0; i < r->systems.count; i++)
			write_metrics(r, &r->systems.at[i]);
	} else if (first->keeps_rows) {
		for (size_t line = 0; line < first->line_count; line++)
			for (size_t i = 0; i < r->systems.count; i++)
				write_line(r, i, line);
	}
}

void report_finish(Report *r)
{
	for (System *system = r->systems.at; system < r->systems.at + r->systems.count; system++) {
		scorer_finish(system->scorer);
		input_warnings_give(&system->warnings, system->scorer, file_name(system), r->settings.lines);
	}
	write_rest(r);
	for (size_t i = 0; i < r->systems.count; i++)
		scorer_free(r->systems.at[i].scorer);
	free(r->systems.at);
	free(r->row.at);
	free(r->signature.at);
	free(r);
}
