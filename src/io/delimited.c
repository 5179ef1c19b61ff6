#include "io/delimited.h"

#include "base/unicode.h"
#include "io/csv_row.h"

enum { MAX_TITLE_LINES = 20 };

struct Delimited {
	Reader *in;
	const Selection *selection;
	bool csv, quoted; /* `quoted`: every row follows CSV's rules */
	bool guessed;
	size_t rows, csv_like_rows; /* of TSV with no header */
	Row row;
	size_t width;    /* 0 until the header or the first row has been read */
	size_t needed;   /* the width without a header's unnamed last columns */
	size_t *columns; /* for each choice */
};

/* How well a row would do as the header. Greater is better. */
typedef struct {
	size_t found, filled; /* choices, and cells that are not blank */
} Fit;

static bool has_header(const Delimited *d)
{
	return d->selection->width ? !d->selection->by_number : d->csv;
}

static bool is_blank(Span text)
{
	return unicode_skip_space(text, 0) == text.size;
}

/* The number of cells up to the last that is not blank. */
static size_t used_width(const Row *r)
{
	size_t width = r->cells.count;

	while (width && is_blank(r->cells.at[width - 1]))
		width--;
	return width;
}

static Fit measure(const Delimited *d, const Row *r)
{
	Fit fit = {0};

	for (size_t i = 0; i < r->cells.count; i++)
		fit.filled += !is_blank(r->cells.at[i]);
	for (size_t i = 0; i < d->selection->choices.count; i++)
		fit.found += selection_find(d->selection, i, &r->cells) != SELECTION_ABSENT;
	return fit;
}

/* Sets `row` up for lines like this one, and parses it as far as it goes. The row is to be freed, not fed. */
static void parse_alone(const Delimited *d, Row *row, Span line, char delimiter)
{
	const char padding[] = {delimiter, ' '};

	*row = (Row){.delimiter = delimiter, .quoting = d->quoted, .padded = memmem(line.data, line.size, padding, 2)};
	if (!row_feed(row, line) || (row->open && !row_feed(row, span_of("\""))))
		row->cells.count = 0;
}

/* Sets the row up with the delimiter that suits the line best. A header that is quoted, or has commas for tabs, shows
 * that TSV is quoted as CSV is. */
static Fit choose_delimiter(Delimited *d, Span line)
{
	const char *delimiters = d->csv ? ",;\t|" : has_header(d) ? "\t,;" : "\t";
	Fit best = {0};

	d->quoted = d->csv || (has_header(d) && (span_starts(line, "\"") || (!memchr(line.data, '\t', line.size) &&
	                                                                     scan_for(line, 0, ",;") < line.size)));
	row_free(&d->row);
	for (size_t i = 0; delimiters[i]; i++) {
		Row trial;

		parse_alone(d, &trial, line, delimiters[i]);
		const Fit fit = measure(d, &trial);

		if (!i || fit.found > best.found || (d->csv && fit.found == best.found && fit.filled > best.filled)) {
			best = fit;
			d->row = (Row){.delimiter = trial.delimiter, .padded = trial.padded};
		}
		row_free(&trial);
	}
	return best;
}

static bool is_in_quotes(Span cell)
{
	return cell.size > 1 && span_starts(cell, "\"") && span_ends(cell, "\"");
}

/* Whether a cell is in quotes, with some text and some quotes inside, all of them doubled. */
static bool has_doubled_quotes(Span cell)
{
	size_t pairs = 0;

	if (!is_in_quotes(cell) || scan_past(cell, 0, "\"") == cell.size)
		return false;
	for (size_t at = 1; (at = scan_for(cell, at, "\"")) < cell.size - 1; at += 2, pairs++)
		if (at + 2 == cell.size || cell.data[at + 1] != '"')
			return false;
	return pairs > 0;
}

/* Spreadsheets quote the TSV cells that hold quotes or tabs, and double the quotes. Other programs quote nothing, so
 * a row is unquoted only if it shows one of the two.
 */
static bool is_quoted_tsv(const Delimited *d, Span line)
{
	if (!memchr(line.data, '"', line.size))
		return false;
	bool doubled = has_header(d) && memmem(line.data, line.size, "\"\"", 2);
	Row trial = {.delimiter = '\t', .quoting = true};
	size_t cells = 0;

	for (Span rest = line, cell; span_field(&rest, '\t', &cell); cells++)
		doubled |= has_doubled_quotes(cell);
	const bool quoted =
		(doubled || (d->width && cells > d->width)) && row_feed(&trial, line) && !trial.open &&
		(trial.cells.count == d->width || (doubled && (has_header(d) || trial.cells.count == cells)));

	row_free(&trial);
	return quoted;
}

/* Parses the row that starts with `line`. */
static void read_row(Delimited *d, Span line)
{
	const size_t first = reader_line_number(d->in);

	d->row.quoting = d->quoted || is_quoted_tsv(d, line);
	for (size_t size = 0;; size += line.size + 1) {
		if (!row_feed(&d->row, line))
			reader_fail(d->in,
			            "text after a closing quote, in the row from line %zu (write \"\" for a quote)",
			            first);
		if (!d->row.open)
			return;
		if (size > READER_MAX_LINE || !reader_line(d->in, &line))
			fail("%s:%zu: a quote in this row is never closed", reader_name(d->in), first);
	}
}

/* From the header, or from the first row if there is none. */
static void find_columns(Delimited *d, size_t line_number)
{
	const Selection *s = d->selection;

	d->width = d->row.cells.count;
	d->needed = has_header(d) ? used_width(&d->row) : d->width;
	if (!s->width && d->csv)
		selection_refuse(s, 0, &d->row.cells, reader_name(d->in), line_number);
	for (size_t i = 0; i < s->choices.count; i++)
		if ((d->columns[i] = selection_find(s, i, &d->row.cells)) >= d->width)
			selection_refuse(s, i, &d->row.cells, reader_name(d->in), line_number);
}

/* Refuses the line that was likeliest to be the header. */
static void refuse_header(Delimited *d, Span line, size_t line_number)
{
	if (!line_number)
		fail("%s: no header: the file is empty or starts with blank lines", reader_name(d->in));
	if (memchr(line.data, '\r', line.size))
		fail("%s: the lines end in CR alone (tr '\\r' '\\n' mends that)", reader_name(d->in));
	choose_delimiter(d, line);
	parse_alone(d, &d->row, line, d->row.delimiter);
	find_columns(d, line_number);
}

/* If no line has every name, the likeliest is that with the most names, or else the first with two cells. */
static void read_header(Delimited *d)
{
	const size_t wanted = d->selection->choices.count;
	Buffer likeliest = {0};
	size_t best = 0, best_line = 0;

	for (Span line; !d->width;) {
		if (reader_line_number(d->in) > MAX_TITLE_LINES || !reader_line(d->in, &line)) {
			refuse_header(d, buffer_span(&likeliest), best_line);
			break;
		}
		const Fit fit = choose_delimiter(d, line);
		const size_t rank = 3 * fit.found + MIN(fit.filled, 2U) + !is_blank(line);

		if (wanted && fit.found == wanted && !memchr(line.data, '\r', line.size)) {
			read_row(d, line);
			find_columns(d, reader_line_number(d->in));
		} else if (rank > best) {
			best = rank;
			best_line = reader_line_number(d->in);
			likeliest.count = 0;
			buffer_add(&likeliest, line);
		}
	}
	free(likeliest.at);
}

Delimited *delimited_open(Reader *in, const Selection *selection, bool csv, bool guessed)
{
	Delimited *d = NEW(Delimited, 1);

	*d = (Delimited){.in = in,
	                 .selection = selection,
	                 .csv = csv,
	                 .guessed = guessed,
	                 .columns = NEW(size_t, selection->choices.count)};
	if (has_header(d))
		read_header(d);
	return d;
}

static void check_width(const Delimited *d)
{
	if (d->row.cells.count < d->needed || used_width(&d->row) > d->width)
		reader_fail(d->in, "expected %zu fields, found %zu%s", d->width, d->row.cells.count,
		            d->csv ? "" : " (--from text reads tabs as spaces, and --from csv reads quoted fields)");
}

static void take_fields(const Delimited *d, SpanList *fields)
{
	const Selection *s = d->selection;
	const SpanList *cells = &d->row.cells;

	selection_start(s, fields);
	for (size_t i = 0; i < s->choices.count; i++)
		if (d->columns[i] < cells->count)
			selection_offer(s, i, cells->at[d->columns[i]], fields);
	for (size_t i = 0; !s->width && i < d->width; i++)
		ARRAY_PUSH(*fields, i < cells->count ? cells->at[i] : span_of(""));
}

/* Whether a row of TSV may have been written as CSV: with another delimiter, or with every cell quoted. */
static bool is_csv_like(const Row *r)
{
	if (r->cells.count == 1)
		return scan_for(r->cells.at[0], 0, ",;") < r->cells.at[0].size;
	for (size_t i = 0; i < r->cells.count && !r->quoting; i++)
		if (!is_in_quotes(r->cells.at[i]))
			return false;
	return true;
}

bool delimited_next(Delimited *d, SpanList *fields)
{
	for (Span line; reader_line(d->in, &line);) {
		if (!d->width)
			choose_delimiter(d, line);
		read_row(d, line);
		if (used_width(&d->row)) {
			if (!d->width)
				find_columns(d, reader_line_number(d->in));
			check_width(d);
			if (d->guessed && !d->csv && !has_header(d) && d->csv_like_rows == d->rows++)
				d->csv_like_rows += is_csv_like(&d->row);
		} else if (d->csv && !(d->width == 1 && span_is(line, "\"\""))) { /* that is a lone column's null */
			continue;
		}
		take_fields(d, fields);
		return true;
	}
	if (d->rows > 1 && d->csv_like_rows == d->rows)
		warning("%s: %s: if this is CSV, use --from csv --fields 1,2 or the like, and if not, --from tsv",
		        reader_name(d->in),
		        d->width > 1 ? "every field is in quotes" : "every line has commas or semicolons, and no tabs");
	return false;
}

void delimited_close(Delimited *d)
{
	row_free(&d->row);
	free(d->columns);
	free(d);
}
