#include "io/records.h"

#include "base/unicode.h"
#include "io/delimited.h"
#include "io/json_records.h"
#include "io/paste.h"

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
	Buffer whole;
	bool whole_given;
	bool doubtful;             /* the file is read as text only by default, and so far it looks like a table */
	size_t tabs, tabbed_lines; /* in each of its lines, and how many those are */
};

/* Takes the last extension, which may be empty, off a path. */
static Span take_extension(Span *path)
{
	const char *dot = memrchr(path->data, '.', path->size);
	const Span extension = dot ? span_skip(*path, (size_t)(dot + 1 - path->data)) : span_of("");

	if (!dot || memchr(extension.data, '/', extension.size))
		return span_of("");
	path->size -= extension.size + 1;
	return extension;
}

static Span without_compression(const char *path)
{
	Span name = span_of(path);

	return scan_listed(take_extension(&name), "gz ") ? name : span_of(path);
}

static Format format_of(const char *path, const RecordSettings *s)
{
	static const struct {
		const char *extension;
		Format format;
	} known[] = {{"csv ", FORMAT_CSV},
	             {"tsv tab ", FORMAT_TSV},
	             {"json ", FORMAT_JSON},
	             {"jsonl ndjson ", FORMAT_JSON_LINES}};
	Span name = without_compression(path);

	if (s->format != FORMAT_BY_NAME)
		return s->format;
	const Span extension = take_extension(&name);

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (scan_listed(extension, known[i].extension))
			return known[i].format;
	if (s->selection.width && !s->selection.by_number)
		return FORMAT_CSV; /* whose header tells the delimiter */
	return s->selection.width || s->tabbed ? FORMAT_TSV : FORMAT_TEXT;
}

static void open_file(Records *r, const char *path)
{
	const RecordSettings *s = r->settings;

	r->in = reader_open_file(path);
	r->format = format_of(path, s);
	r->doubtful = r->format == FORMAT_TEXT && s->format == FORMAT_BY_NAME;
	if (s->encoding)
		reader_decode(r->in, s->encoding);
	if (r->format == FORMAT_JSON || r->format == FORMAT_JSON_LINES || r->format == FORMAT_WHOLE)
		reader_free_form(r->in);
	if (r->format == FORMAT_CSV || r->format == FORMAT_TSV)
		r->delimited = delimited_open(r->in, &s->selection, r->format == FORMAT_CSV);
	if (r->format == FORMAT_JSON || r->format == FORMAT_JSON_LINES)
		r->json = json_records_open(r->in, &s->selection, r->format == FORMAT_JSON_LINES, s->sparse);
}

static void close_file(Records *r)
{
	if (r->delimited)
		delimited_close(r->delimited);
	if (r->json)
		json_records_close(r->json);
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

static bool next_line(Records *r, SpanList *fields)
{
	Span line;

	if (!reader_line(r->in, &line)) {
		if (r->doubtful && r->tabbed_lines)
			warning("%s: tabs were read as spaces (use --from tsv if they part fields)",
			        reader_name(r->in));
		return false;
	}
	if (r->doubtful)
		watch_for_table(r, line);
	for (Span field; span_field(&line, r->format == FORMAT_TOKENS ? '\t' : '\n', &field);)
		ARRAY_PUSH(*fields, field);
	return true;
}

static bool next_whole(Records *r, SpanList *fields)
{
	if (r->whole_given)
		return false;
	r->whole.count = 0;
	for (Span line; reader_line(r->in, &line);) {
		if (reader_line_number(r->in) > 1)
			buffer_put(&r->whole, '\n');
		buffer_add(&r->whole, line);
		if (r->whole.count > READER_MAX_LINE)
			reader_fail(r->in, "the record is longer than %zu bytes", READER_MAX_LINE);
	}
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
	return r->format == FORMAT_WHOLE ? next_whole(r, fields) : next_line(r, fields);
}

/* Whether the names differ in their extensions alone, as train.de and train.en do. */
static bool share_stem(const char *a, const char *b)
{
	Span first = without_compression(a), second = without_compression(b);

	return !span_equal(take_extension(&first), take_extension(&second)) && span_equal(first, second);
}

/* Follows each file's end. Parallel files may be meant as one text, so they get a warning and no more. */
static void watch_for_pairs(Records *r)
{
	const bool guessed = r->format == FORMAT_TEXT && r->settings->format == FORMAT_BY_NAME;
	const size_t lines = guessed ? reader_line_number(r->in) : 0;

	r->common_lines = r->opened == 1 || lines == r->common_lines ? lines : 0;
	if (r->paths[r->opened] || r->opened < 2 || !r->common_lines)
		return;
	if (share_stem(r->paths[0], r->paths[1]) ||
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
	return r->settings->paste ? paste_ready(&r->paste) : reader_ready(r->in);
}

void records_close(Records *r)
{
	paste_close(&r->paste);
	close_file(r);
	free(r->whole.at);
	free(r);
}
