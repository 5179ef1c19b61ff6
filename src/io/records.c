#include "io/records.h"

#include "base/unicode.h"
#include "io/conll.h"
#include "io/conll_detect.h"
#include "io/delimited.h"
#include "io/document.h"
#include "io/json_records.h"
#include "io/paragraphs.h"
#include "io/paste.h"
#include "io/wrapping.h"

enum { TABLE_LINES = 5 };    /* this many lines with the same number of tabs are no accident */
enum { PARALLEL_LINES = 5 }; /* nor are two files that both have this many lines, or more */

struct Records {
	char *const *paths;
	size_t opened; /* how many of them */
	const RecordSettings *settings;
	size_t common_lines; /* the number of lines, if all the files so far were text by default and had as many */
	Paste paste;
	Reader *in; /* NULL between files */
	Format format;
	Delimited *delimited;
	JsonRecords *json;
	Conll *conll;
	Paragraphs *paragraphs;
	Document *document;
	Buffer whole;
	bool whole_given;
	bool doubtful;             /* the file is read as text only by default, and so far it looks like a table */
	size_t tabs, tabbed_lines; /* in each of its lines, and how many those are */
};

static bool starts_as_json(Reader *in)
{
	const Span start = span_without_bom(reader_peek(in, 1));

	return scan_byte(start, scan_past(start, 0, "[ \t\r\n")) == '{';
}

static bool starts_as_html(Reader *in)
{
	enum { ENOUGH = 256 };
	Span start = span_without_bom(reader_peek(in, ENOUGH));

	start = span_skip(start, scan_past(start, 0, " \t\r\n"));
	return scan_starts(start, "<!doctype html") || scan_starts(start, "<html");
}

static _Noreturn void refuse_conll(const Records *r, Format otherwise, ConllLikeness likeness)
{
	const Span start = reader_peek(r->in, 0);
	const bool tsv = otherwise == FORMAT_TSV || scan_for(start, 0, "\t") < start.size;

	fail("%s: this looks like CoNLL, with a word a line: %suse --from conll to read its sentences, or --from %s to "
	     "read a record a line",
	     reader_name(r->in), likeness == CONLL_WITH_COMMAS ? "save it with tabs and " : "",
	     otherwise == FORMAT_CSV ? "csv"
	     : tsv                   ? "tsv"
	                             : "text");
}

/* The format of the open file, which was not named by --from. */
static Format guess_format(const Records *r, const char *path)
{
	const RecordSettings *s = r->settings;
	const bool named = s->selection.width && !s->selection.by_number;
	Format format = format_by_name(path);

	if (format_has_markup(format) && (s->verbatim || s->selection.width || (s->tabbed && !s->whole)))
		format = FORMAT_UNKNOWN;
	if (s->whole && !format_has_markup(format))
		return !s->verbatim && starts_as_html(r->in) ? FORMAT_HTML : FORMAT_TEXT;
	if (format == FORMAT_UNKNOWN && named) /* CSV's header tells its delimiter */
		format = starts_as_json(r->in) ? FORMAT_JSON : FORMAT_CSV;
	else if (format == FORMAT_UNKNOWN)
		format = s->selection.width || s->tabbed ? FORMAT_TSV : FORMAT_TEXT;
	if (format != FORMAT_TEXT && format != FORMAT_TSV && format != FORMAT_CSV)
		return format;
	const ConllLikeness likeness = conll_detect(r->in, named);

	if (likeness == CONLL_POSSIBLE || likeness == CONLL_WITH_COMMAS)
		refuse_conll(r, format, likeness);
	return likeness == CONLL_CERTAIN ? FORMAT_CONLL : format;
}

static void open_file(Records *r, const char *path)
{
	const RecordSettings *s = r->settings;

	r->in = reader_open_file(path);
	if (s->encoding)
		reader_decode(r->in, s->encoding);
	r->format = s->format == FORMAT_UNKNOWN ? guess_format(r, path) : s->format;
	const bool guessed_text = r->format == FORMAT_TEXT && s->format == FORMAT_UNKNOWN;

	r->doubtful = guessed_text && !s->whole;
	if (r->format == FORMAT_JSON || r->format == FORMAT_JSON_LINES || format_has_markup(r->format) || s->whole)
		reader_free_form(r->in);
	if (r->format == FORMAT_CSV || r->format == FORMAT_TSV)
		r->delimited =
			delimited_open(r->in, &s->selection, r->format == FORMAT_CSV, s->format == FORMAT_UNKNOWN);
	if (r->format == FORMAT_JSON || r->format == FORMAT_JSON_LINES)
		r->json = json_records_open(r->in, &s->selection,
		                            (JsonSettings){.lines = r->format == FORMAT_JSON_LINES,
		                                           .sparse = s->sparse,
		                                           .copied = s->copied});
	if (r->format == FORMAT_CONLL)
		r->conll = conll_open(r->in, &s->selection);
	if (r->format == FORMAT_PARAGRAPHS || (guessed_text && s->unwrap))
		r->paragraphs = paragraphs_open(r->in, guessed_text ? PARAGRAPHS_IF_WRAPPED : PARAGRAPHS_ALWAYS);
	if (format_has_markup(r->format))
		r->document = document_open(r->in, r->format);
}

static void close_file(Records *r)
{
	if (r->delimited)
		delimited_close(r->delimited);
	if (r->json)
		json_records_close(r->json);
	if (r->conll)
		conll_close(r->conll);
	if (r->paragraphs)
		paragraphs_close(r->paragraphs);
	if (r->document)
		document_close(r->document);
	if (r->in)
		reader_close(r->in);
	*r = (Records){.paths = r->paths,
	               .opened = r->opened,
	               .settings = r->settings,
	               .common_lines = r->common_lines,
	               .whole = r->whole};
}

Records *records_open(char *const *paths, const RecordSettings *settings)
{
	Records *r = NEW(Records, 1);

	r->paths = source_paths(paths);
	r->settings = settings;
	if (settings->paste)
		r->paste = paste_open(r->paths, settings->encoding);
	return r;
}

/* Pairs that were pasted together must not pass for prose, any more than a tab in prose may start a field. */
static void watch_for_table(Records *r, Span line)
{
	size_t tabs = 0;

	if (!(line = unicode_strip(line)).size)
		return;
	for (size_t i = 0; i < line.size; i++)
		tabs += line.data[i] == '\t';
	r->doubtful = tabs && (!r->tabbed_lines || tabs == r->tabs);
	r->tabs = tabs;
	if (r->doubtful && ++r->tabbed_lines == TABLE_LINES)
		reader_fail(r->in,
		            "every line has tabs: use --from tsv if they part fields, or --from text if they do not");
}

static bool next_text(Records *r, Span *text)
{
	if (r->document)
		return document_next(r->document, text);
	return r->paragraphs ? paragraphs_next(r->paragraphs, text) : reader_line(r->in, text);
}

static bool next_line(Records *r, SpanList *fields)
{
	Span line;

	if (!next_text(r, &line)) {
		if (r->doubtful && r->tabbed_lines)
			warning("%s: tabs were read as spaces (use --from tsv if they part fields)",
			        reader_name(r->in));
		return false;
	}
	if (r->doubtful)
		watch_for_table(r, line);
	if (r->format != FORMAT_TOKENS)
		ARRAY_PUSH(*fields, line);
	for (Span field; r->format == FORMAT_TOKENS && span_field(&line, '\t', &field);)
		ARRAY_PUSH(*fields, field);
	return true;
}

/* Puts a blank line, which ends a sentence, after each block or paragraph. A file may be too short to be known as
 * wrapped, so a line of text that plainly runs on into the next gets none.
 */
static void join_texts(Records *r)
{
	LineShape last = {.start = LINE_BLANK};

	for (Span text; next_text(r, &text);) {
		const LineShape shape = r->format == FORMAT_TEXT ? wrapping_measure(text) : last;
		const bool runs_on = last.start != LINE_BLANK && !last.closed && !shape.item &&
		                     (last.leads_on || shape.start == LINE_LOWER);

		if (r->whole.count)
			buffer_add(&r->whole, span_of(runs_on ? "\n" : "\n\n"));
		buffer_add(&r->whole, text);
		if (r->whole.count > READER_MAX_LINE)
			reader_fail(r->in, "the record is longer than %zu bytes", READER_MAX_LINE);
		last = shape;
	}
}

static bool next_whole(Records *r, SpanList *fields)
{
	if (r->whole_given)
		return false;
	r->whole.count = 0;
	if (r->document || r->paragraphs)
		join_texts(r);
	else
		reader_rest(r->in, &r->whole);
	ARRAY_PUSH(*fields, buffer_span(&r->whole));
	return r->whole_given = true;
}

static bool next_in_file(Records *r, SpanList *fields)
{
	fields->count = 0;
	if (r->delimited)
		return delimited_next(r->delimited, fields);
	if (r->json)
		return json_records_next(r->json, fields);
	if (r->conll)
		return conll_next(r->conll, fields);
	return r->settings->whole ? next_whole(r, fields) : next_line(r, fields);
}

/* Follows each file's end. Parallel files may be meant as one text, so they get a warning and no more. */
static void watch_for_pairs(Records *r)
{
	const bool guessed = r->format == FORMAT_TEXT && r->settings->format == FORMAT_UNKNOWN && !r->settings->whole;
	const size_t lines = guessed ? reader_line_number(r->in) : 0;

	r->common_lines = r->opened == 1 || lines == r->common_lines ? lines : 0;
	if (r->paths[r->opened] || r->opened < 2 || !r->common_lines)
		return;
	if (format_same_stem(r->paths[0], r->paths[1]) ||
	    (r->opened == 2 && lines >= PARALLEL_LINES && strcmp(r->paths[0], r->paths[1]) != 0))
		warning("%s and %s have as many lines, and were read one after the other: --paste pairs their lines, "
		        "and --from text says that they are one text",
		        r->paths[0], r->paths[1]);
}

bool records_next(Records *r, SpanList *fields)
{
	if (r->settings->paste)
		return paste_next(&r->paste, fields);
	while (!r->in || !next_in_file(r, fields)) {
		if (r->in)
			watch_for_pairs(r);
		close_file(r);
		if (!r->paths[r->opened])
			return false;
		open_file(r, r->paths[r->opened++]);
	}
	return true;
}

const Reader *records_reader(const Records *r)
{
	return r->settings->paste ? r->paste.at[0] : r->in;
}

bool records_ready(const Records *r)
{
	if (r->settings->paste)
		return paste_ready(&r->paste);
	return r->paragraphs ? paragraphs_ready(r->paragraphs) : reader_ready(r->in);
}

bool records_are_tokens(const Records *r)
{
	return r->conll;
}

bool records_are_parsed(const Records *r)
{
	return r->document;
}

void records_close(Records *r)
{
	paste_close(&r->paste);
	close_file(r);
	free(r->whole.at);
	free(r);
}
