#include "metric/report.h"

#include <math.h>

#include "metric/input_warnings.h"
#include "metric/row_writer.h"

enum { FINE_DIGITS = 4 /* the fewest that --percent leaves to a p-value or a brevity penalty */ };

typedef struct {
	const char *name;
	Scorer *scorer;
	InputWarnings warnings;
	Percentiles *intervals; /* for each column, or NULL */
	double *p_values;       /* likewise */
} System;

struct Report {
	ARRAY(System) systems;
	ReportSettings settings;
	RowWriter rows;
	Buffer signature;
};

Report *report_new(TextList systems, MetricList metrics, const MetricSettings *metric_settings, ReportSettings settings)
{
	Report *r = NEW(Report, 1);
	const bool resamples = !settings.lines && (settings.confidence || systems.count > 1);

	r->settings = settings;
	r->rows = (RowWriter){.out = settings.out, .json = settings.json};
	for (size_t i = 0; i < systems.count; i++)
		ARRAY_PUSH(r->systems,
		           (System){.name = systems.at[i], .scorer = scorer_new(metrics, metric_settings, resamples)});
	return r;
}

static const char *file_name(const System *system)
{
	return strcmp(system->name, "-") ? system->name : "stdin";
}

static void put_figure(Report *r, const char *name, const char *part, double value, FigureKind kind)
{
	const bool percent = r->settings.percent;
	const int digits = percent && kind == FIGURE_RATIO ? MAX(r->settings.digits, FINE_DIGITS) : r->settings.digits;

	row_writer_number(&r->rows, name, part, percent && kind == FIGURE_SHARE ? 100 * value : value,
	                  kind == FIGURE_COUNT ? 0 : digits);
}

static FigureKind kind_of(const Column *c)
{
	return c->meter.metric->has_own_scale ? FIGURE_SCORE : FIGURE_SHARE;
}

static MetricDetails details_of(const Report *r, const Column *c, const double *row)
{
	const Metric *metric = c->meter.metric;

	return r->settings.details && metric->details ? metric->details(metric, row + c->offset) : (MetricDetails){0};
}

static void put_details(Report *r, const Column *c, const double *row)
{
	const MetricDetails details = details_of(r, c, row);

	for (const Figure *f = details.at; f->name; f++)
		put_figure(r, c->meter.metric->name, f->name, f->value, f->kind);
}

static void put_system(Report *r, const System *system)
{
	row_writer_text(&r->rows, "system", NULL, span_of(system->name));
}

static void write_line(Report *r, const System *system, size_t line)
{
	const Scorer *s = system->scorer;

	put_figure(r, "line", NULL, (double)line + 1, FIGURE_COUNT);
	for (const Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++) {
		put_figure(r, c->meter.metric->name, NULL, column_line_value(c, scorer_row(s, line)), kind_of(c));
		if (r->settings.details)
			put_details(r, c, scorer_row(s, line));
	}
	if (r->systems.count > 1)
		put_system(r, system);
	row_writer_end(&r->rows);
}

static _Noreturn void refuse_line(const System *system, const Metric *metric)
{
	const Scorer *s = system->scorer;
	const Pair *p = s->pairs[metric->tok];

	if (metric->tok != TOKENIZE_LABELS)
		fail("%s:%zu: too long for %s: the hypothesis's words times a reference's may be at most %.0e",
		     file_name(system), s->line_count, metric->name, metric->max_cells);
	if (p->ref_count > 1)
		fail("%s:%zu: %s takes one reference, not %zu (a line is a tagger's labels, a tab and the right ones)",
		     file_name(system), s->line_count, metric->name, p->ref_count);
	fail("%s:%zu: %s needs a label for each of the reference's %zu, and found %zu", file_name(system),
	     s->line_count, metric->name, p->refs.at[0].ids.count, p->hyp.ids.count);
}

void report_add(Report *r, size_t system, const MetricInput *line)
{
	System *own = &r->systems.at[system];
	const Metric *refusing = scorer_add(own->scorer, line);

	if (refusing)
		refuse_line(own, refusing);
	input_warnings_add(&own->warnings, line, own->scorer);
	if (r->settings.lines && !own->scorer->keeps_rows)
		write_line(r, own, own->scorer->line_count - 1);
}

/* Valid until the next call. */
static Span signature_of(Report *r, const System *system, size_t column)
{
	const Resampling how = r->settings.resampling;

	r->signature.count = 0;
	scorer_describe(system->scorer, column, &r->signature);
	if (r->settings.paired_bootstrap)
		buffer_printf(&r->signature, "|test:bootstrap");
	if (r->settings.confidence || r->systems.count > 1)
		buffer_printf(&r->signature, "|resamples:%d|seed:%llu", how.count, (unsigned long long)how.seed);
	return buffer_span(&r->signature);
}

static void put_interval(Report *r, const char *name, Percentiles interval, FigureKind kind)
{
	put_figure(r, name, "low", interval.low, kind);
	put_figure(r, name, "high", interval.high, kind);
}

/* The figure is the column's own value if it has no name, and otherwise a detail, which is not resampled. */
static void write_metric(Report *r, const System *system, size_t column, Figure figure)
{
	const char *metric = system->scorer->columns.at[column].meter.metric->name;
	char *name = figure.name ? string_printf("%s.%s", metric, figure.name) : NULL;

	row_writer_text(&r->rows, "metric", NULL, span_of(name ? name : metric));
	put_figure(r, "value", NULL, figure.value, figure.kind);
	row_writer_text(&r->rows, "signature", NULL, name ? span_of("") : signature_of(r, system, column));
	if (system->intervals)
		put_interval(r, NULL, name ? (Percentiles){NAN, NAN} : system->intervals[column], figure.kind);
	if (r->systems.count > 1) {
		put_system(r, system);
		put_figure(r, "p_value", NULL, system->p_values && !name ? system->p_values[column] : NAN,
		           FIGURE_RATIO);
	}
	row_writer_end(&r->rows);
	free(name);
}

static void write_metrics(Report *r, const System *system)
{
	const Scorer *s = system->scorer;

	for (size_t i = 0; i < s->columns.count; i++) {
		const Column *c = &s->columns.at[i];
		const MetricDetails details = details_of(r, c, s->total);

		write_metric(r, system, i, (Figure){.value = column_value(c, s->total), .kind = kind_of(c)});
		for (const Figure *f = details.at; f->name; f++)
			write_metric(r, system, i, *f);
	}
}

static void write_system(Report *r, const System *system)
{
	const Scorer *s = system->scorer;

	put_system(r, system);
	for (size_t i = 0; i < s->columns.count; i++) {
		const Column *c = &s->columns.at[i];
		const char *name = c->meter.metric->name;

		put_figure(r, name, NULL, column_value(c, s->total), kind_of(c));
		if (system->intervals)
			put_interval(r, name, system->intervals[i], kind_of(c));
		if (r->systems.count > 1)
			put_figure(r, name, "p_value", system->p_values ? system->p_values[i] : NAN, FIGURE_RATIO);
		put_details(r, c, s->total);
		if (r->settings.json)
			row_writer_text(&r->rows, name, "signature", signature_of(r, system, i));
	}
	row_writer_end(&r->rows);
}

/* A table of systems has no room for them, so they follow it on stderr, as a caption. */
static void give_signatures(Report *r)
{
	const System *first = r->systems.at;

	output_flush(r->settings.out);
	for (size_t i = 0; i < first->scorer->columns.count; i++) {
		const Span signature = signature_of(r, first, i);

		warning("%s: %.*s", first->scorer->columns.at[i].meter.metric->name, (int)signature.size,
		        signature.data);
	}
}

/* Each system after the first is tested against the first. */
static void resample(const Report *r, System *system)
{
	const Resampling how = r->settings.resampling;
	const Scorer *first = r->systems.at[0].scorer;

	if (r->settings.confidence)
		system->intervals = resample_intervals(system->scorer, how);
	if (system > r->systems.at)
		system->p_values = r->settings.paired_bootstrap
		                           ? resample_bootstrap_p_values(first, system->scorer, how)
		                           : resample_p_values(first, system->scorer, how);
}

static void write_rest(Report *r)
{
	const Scorer *first = r->systems.at[0].scorer;

	if (r->settings.lines) {
		for (size_t line = 0; first->keeps_rows && line < first->line_count; line++)
			for (size_t i = 0; i < r->systems.count; i++)
				write_line(r, &r->systems.at[i], line);
		return;
	}
	for (System *system = r->systems.at; system < r->systems.at + r->systems.count; system++) {
		resample(r, system);
		(r->settings.by_system ? write_system : write_metrics)(r, system);
	}
	if (r->settings.by_system && !r->settings.json)
		give_signatures(r);
}

void report_finish(Report *r)
{
	for (System *system = r->systems.at; system < r->systems.at + r->systems.count; system++) {
		scorer_finish(system->scorer);
		input_warnings_give(&system->warnings, system->scorer, file_name(system), r->settings.lines);
	}
	write_rest(r);
	for (System *system = r->systems.at; system < r->systems.at + r->systems.count; system++) {
		scorer_free(system->scorer);
		free(system->intervals);
		free(system->p_values);
	}
	free(r->systems.at);
	row_writer_free(&r->rows);
	free(r->signature.at);
	free(r);
}
