#include "search/objective.h"

#include <ctype.h>
#include <math.h>

#include "base/number.h"
#include "io/reader.h"

/* Parts of names that say which way is better. */
static const char *const lower_is_better[] = {"loss", "perplexity", NULL};
static const char *const higher_is_better[] = {"accuracy", "bleu",      "chrf",      "rouge", "meteor",
                                               "cider",    "bertscore", "entity-f1", NULL};
/* These names of score's are parts of other words too, so they count only whole. */
static const char *const lower_metrics[] = {"ter", "wer", NULL}, *const higher_metrics[] = {"nist", "exact", NULL};
/* Whole words that do so in other programs' labels. */
static const char *const higher_words[] = {"acc", "f1", "auc", NULL};

static Span trimmed(Span s)
{
	s = span_without_bom(s);
	while (s.size && (s.data[0] == ' ' || s.data[0] == '\r'))
		s = span_skip(s, 1);
	while (s.size && (s.data[s.size - 1] == ' ' || s.data[s.size - 1] == '\r'))
		s.size--;
	return s;
}

static Span field_at(Span line, size_t index)
{
	Span field = {"", 0};

	for (size_t i = 0; i <= index; i++)
		span_field(&line, '\t', &field);
	return trimmed(field);
}

static size_t count_fields(Span line, bool *has_number)
{
	size_t count = 0;
	double x;

	*has_number = false;
	for (Span field; span_field(&line, '\t', &field); count++)
		*has_number |= number_read(trimmed(field), &x);
	return count;
}

static bool is_named(Span field, const char *name)
{
	return field.size == strlen(name) && strncasecmp(field.data, name, field.size) == 0;
}

/* How many fields have this name, and where the last one is. */
static size_t count_named(Span header, const char *name, size_t *index)
{
	size_t count = 0, i = 0;

	for (Span field; span_field(&header, '\t', &field); i++)
		if (is_named(trimmed(field), name)) {
			*index = i;
			count++;
		}
	return count;
}

static size_t count_objectives(const Objective *o, Span header, size_t *index)
{
	if (o->goal->name)
		return count_named(header, o->goal->name, index);
	const size_t count = count_named(header, "value", index);

	return count ? count : count_named(header, "valid_loss", index);
}

static bool mentions(Span name, const char *const *parts)
{
	while (*parts && !memmem(name.data, name.size, *parts, strlen(*parts)))
		parts++;
	return *parts;
}

static bool ends_in_word(Span name, const char *const *words)
{
	size_t start = name.size;

	while (start > 0 && isalnum((unsigned char)name.data[start - 1]))
		start--;
	while (*words && !is_named(span_skip(name, start), *words))
		words++;
	return *words;
}

static void doubt(Objective *o, char *reason)
{
	free(o->doubt);
	o->doubt = reason;
}

/* A search in the wrong direction would end well, with the worst settings. */
static void check_direction(Objective *o, Span name)
{
	const bool labelled = o->goal->source != SOURCE_COLUMN;
	char folded[100] = "";

	if (o->trusted)
		return;
	for (size_t i = 0; i < MIN(name.size, sizeof folded - 1); i++)
		folded[i] = (char)(labelled ? tolower((unsigned char)name.data[i]) : name.data[i]);
	const bool lower = mentions(span_of(folded), lower_is_better) || ends_in_word(name, lower_metrics);
	const bool higher = mentions(span_of(folded), higher_is_better) || ends_in_word(name, higher_metrics) ||
	                    (labelled && ends_in_word(name, higher_words));

	if (o->goal->maximise && lower && !higher)
		doubt(o, string_printf("lower %.*s is better: drop --maximise, or choose %s --%s", SPAN_SHOWN(name),
		                       labelled ? "another" : "a", goal_sources[o->goal->source]));
	if (!o->goal->maximise && higher && !lower)
		doubt(o, string_printf("higher %.*s is better: add --maximise", SPAN_SHOWN(name)));
}

static void start_report(Objective *o, Span header, size_t width)
{
	o->header.count = 0;
	buffer_add(&o->header, header);
	o->heading.count = 0;
	o->reports++;
	o->width = o->column = width;
	o->rows = 0;
	o->lowest = INFINITY;
	o->curve.report = o->curve.lowest.count = 0;
	doubt(o, NULL);
	const size_t count = count_objectives(o, header, &o->column);

	if (count == 0)
		doubt(o, string_printf("the last report has no column %s: choose a --column from %.*s",
		                       o->goal->name ? o->goal->name : "value or valid_loss",
		                       (int)span_prefix(header, 400).size, header.data));
	else if (count > 1)
		doubt(o, string_printf("the last report has several columns named %.*s",
		                       SPAN_SHOWN(field_at(header, o->column))));
	else
		check_direction(o, field_at(header, o->column));
	for (const char *const *step = step_names; *step && !o->doubt; step++)
		if (is_named(field_at(header, 0), *step))
			o->curve.report = o->reports;
}

static void add_row(Objective *o, Span row)
{
	const Span key = field_at(buffer_span(&o->header), 0);
	double x;

	if (o->doubt)
		return;
	if (is_named(key, "metric"))
		check_direction(o, field_at(row, 0));
	/* The best of several metrics, or of several lines' scores, means nothing. */
	if (o->rows++ && !o->curve.report && (is_named(key, "line") || !number_read(field_at(row, 0), &x)))
		doubt(o, string_printf("the last report has a row for each %.*s: print only one", SPAN_SHOWN(key)));
	if (number_read(field_at(row, o->column), &x) && isfinite(x))
		o->lowest = fmin(o->lowest, goal_signed(o->goal, x));
	if (o->curve.report)
		ARRAY_PUSH(o->curve.lowest, o->lowest);
}

/* True if it was a row of a curve. */
static bool take_line(Objective *o, Span line)
{
	bool has_number, unused;
	const size_t width = count_fields(line, &has_number);
	size_t index;

	o->ends_in_number = width == 1 && has_number && o->width != 1;
	if (o->ends_in_number) {
		number_read(trimmed(line), &o->number);
	} else if (!has_number && count_objectives(o, line, &index)) {
		start_report(o, line, width);
	} else if (!has_number && width > 1) {
		o->heading.count = 0;
		buffer_add(&o->heading, line);
	} else if (has_number) {
		if (o->heading.count && count_fields(buffer_span(&o->heading), &unused) == width)
			start_report(o, buffer_span(&o->heading), width);
		if (width == o->width)
			add_row(o, line);
		return width == o->width && o->curve.report;
	}
	return false;
}

static Extracted extract(Objective *o, Span line)
{
	if (o->goal->source == SOURCE_KEY)
		return extract_by_key(o->goal->name, line);
	if (!o->pattern)
		o->pattern = pattern_new(span_of(o->goal->name), false);
	return extract_by_pattern(o->pattern, line);
}

/* A number replaces those before it, unless they are the steps of one curve. True if it is such a step. */
static bool take_labelled_line(Objective *o, Span line)
{
	const Extracted found = extract(o, line);

	if (found.kind == EXTRACT_NONE)
		return false;
	doubt(o, NULL);
	if (found.kind == EXTRACT_UNCLEAR) {
		doubt(o, string_printf("the %s '%s' %s in the line: %.*s", goal_sources[o->goal->source], o->goal->name,
		                       found.problem, (int)span_prefix(line, 200).size, line.data));
		return false;
	}
	check_direction(o, found.label);
	if (!found.is_step || !o->curve.report) {
		o->reports++;
		o->curve.report = found.is_step ? o->reports : 0;
		o->curve.lowest.count = 0;
		o->lowest = INFINITY;
	}
	if (isfinite(found.number))
		o->lowest = fmin(o->lowest, goal_signed(o->goal, found.number));
	if (found.is_step)
		ARRAY_PUSH(o->curve.lowest, o->lowest);
	return found.is_step;
}

static bool end_line(Objective *o)
{
	const Span line = buffer_span(&o->line);
	size_t blanks = 0;

	o->line.count = 0;
	while (blanks < line.size && isspace((unsigned char)line.data[blanks]))
		blanks++;
	if (blanks == line.size)
		return false;
	o->ends_in_number = false;
	if (line.size > OBJECTIVE_MAX_LINE || utf8_valid_prefix(line) != line.size)
		return false;
	return o->goal->source == SOURCE_COLUMN ? take_line(o, line) : take_labelled_line(o, trimmed(line));
}

/* Takes bytes up to a line's end, after which `output` has no data if there was none. A progress bar ends its lines
 * with CR, and so may the line before a labelled number.
 */
static bool next_part(const Objective *o, Span *output, Span *part)
{
	size_t end = 0;

	if (o->goal->source == SOURCE_COLUMN)
		return span_field(output, '\n', part);
	while (end < output->size && output->data[end] != '\r' && output->data[end] != '\n')
		end++;
	return span_field(output, end < output->size ? output->data[end] : '\n', part);
}

bool objective_read(Objective *o, Span *output)
{
	for (Span part; next_part(o, output, &part);) {
		buffer_add(&o->line, (Span){part.data, MIN(part.size, OBJECTIVE_MAX_LINE + 1 - o->line.count)});
		if (output->data && end_line(o))
			return true;
	}
	return false;
}

Finding objective_end(Objective *o, double *loss, const char **reason)
{
	end_line(o);
	if (o->ends_in_number && !o->goal->name) {
		o->curve.report = o->curve.lowest.count = 0;
		*loss = goal_signed(o->goal, o->number);
	} else if (o->doubt) {
		*reason = o->doubt;
		return OBJECTIVE_AMBIGUOUS;
	} else if (o->reports) {
		*loss = o->lowest;
	} else {
		static const char *const lacks[] = {
			[SOURCE_COLUMN] = "it printed no report with the --column",
			[SOURCE_KEY] =
				"no line on its stdout is a JSON object with the key; for other text use --pattern",
			[SOURCE_PATTERN] = "the pattern finds no number on its stdout; add 2>&1 if it prints to stderr",
		};

		*reason = o->goal->name ? lacks[o->goal->source]
		                        : "it printed neither a report nor a last line with just a number; see "
		                          "--pattern and --key";
		return OBJECTIVE_MISSING;
	}
	*reason = "it printed no finite value";
	return isfinite(*loss) ? OBJECTIVE_FOUND : OBJECTIVE_MISSING;
}

void objective_free(Objective *o)
{
	free(o->line.at);
	free(o->heading.at);
	free(o->header.at);
	free(o->curve.lowest.at);
	free(o->doubt);
	pattern_free(o->pattern);
}
