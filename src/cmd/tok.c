/* tok: raw text, Markdown, HTML, CSV, TSV, JSON or CoNLL to lines of tokens, and tokens back to text. */
#include <limits.h>
#include <signal.h>

#include "cmd/cli.h"
#include "io/groups.h"
#include "io/html_tree.h"
#include "io/output.h"
#include "io/records.h"
#include "text/fields.h"
#include "text/stopwords.h"
#include "token/subword_tokens.h"

typedef struct {
	bool join, keep_case, sentences, mark, whole, with_name, unique, group, drop_missing, strip_html, dates, null;
	int format, date_order, max_tokens;
	const char *fields, *styles, *punkt, *model;
	TextList stop_lists, substitutions;
} Flags;

typedef struct {
	Flags flags;
	RecordSettings input;
	FieldTokenizer tokeniser;
	bool default_style;
	bool prose; /* --whole with no option about tokens: the text as written, with its sentences marked */
	SubwordTokens subwords;
	Punkt *punkt;
	Table stop_words, written;
	Groups groups;
	Buffer line, named; /* a record's tokens, and a line of them with the file's name */
} Job;

static const char *const formats[] = {"text",  "tsv",        "csv",      "json", "jsonl",
                                      "conll", "paragraphs", "markdown", "html", NULL};

/* If the option `mode` was given, refuses any that is not in the list `allowed`. */
static void check_mode(const Option *options, const char *mode, const char *allowed)
{
	for (const Option *o = options; cli_given(mode) && o->name; o++)
		if (cli_given(o->name) && !scan_listed(span_of(o->name), allowed))
			fail_usage("--%s does not go with --%s", o->name, mode);
}

static void check_usage(const Flags *f, const Option *options)
{
	check_mode(options, "detokenise", "detokenise style null keep-case encoding model ids ");
	check_mode(options, "model",
	           "model ids detokenise from fields whole paste group with-name encoding drop-missing unique ");
	if (cli_given("ids") && !f->model)
		fail_usage("--ids needs --model");
	if (f->null && !f->join)
		fail_usage("--null needs --detokenise");
	const bool fieldless =
		f->format == FORMAT_TEXT || f->format == FORMAT_PARAGRAPHS || format_has_markup(f->format);

	if (f->whole && (f->fields || (f->format != FORMAT_UNKNOWN && !fieldless)))
		fail_usage("--whole reads a file as one text, which has no fields");
	if (cli_given("paste") && (f->fields || f->whole || f->with_name || f->format > FORMAT_TEXT))
		fail_usage("--paste reads each line of a file as one field: leave out --%s", f->fields  ? "fields"
		                                                                             : f->whole ? "whole"
		                                                                             : f->with_name
		                                                                                     ? "with-name"
		                                                                                     : "from");
	if (f->fields && fieldless)
		fail_usage("--from %s has no fields to choose", formats[f->format]);
}

static char **parse(int argc, char **argv, Job *job)
{
	static const char *const orders[] = {"dmy", "mdy", NULL};
	Flags *f = &job->flags;
	const Option options[] = {
		{'s', "sentences", "a sentence a line; marked instead in several fields or a whole file",
	         OPT_FLAG(&f->sentences)},
		{'m', "mark-sentences", "put U+2029 between the sentences of a field", OPT_FLAG(&f->mark)},
		{'k', "keep-case", "do not lower-case", OPT_FLAG(&f->keep_case)},
		{0, "style", "nltk, keras, space, prose, code or raw; one, or one a field",
	         OPT_TEXT(&f->styles, "LIST")},
		{0, "punkt", "find sentences as NLTK does, with its punkt_tab/english folder",
	         OPT_TEXT(&f->punkt, "DIR")},
		{0, "model", "cut into the pieces of a pretrained folder", OPT_TEXT(&f->model, "DIR")},
		{0, "ids", "with --model, pieces are numbers", OPT_FLAG(&job->subwords.as_ids)},
		{'d', "detokenise", "join tokens into prose, or into code", OPT_FLAG(&f->join)},
		{'z', "null", "with -d, end records with NUL, since code may hold line breaks", OPT_FLAG(&f->null)},
		{0, "from", "the format, if not the extension's", OPT_CHOICE(&f->format, formats)},
		{'f', "fields", "columns or keys, by name or number; A.B is inside A; A|B is B where A is blank",
	         OPT_TEXT(&f->fields, "LIST")},
		{'w', "whole", "a record a file: prose as written, unless an option asks for tokens",
	         OPT_FLAG(&f->whole)},
		{0, "paste", "the files are the fields of one record, line by line", OPT_FLAG(&job->input.paste)},
		{0, "group", "records with the same first field become one, with all their later fields",
	         OPT_FLAG(&f->group)},
		{0, "with-name", "add the file's name as a last field", OPT_FLAG(&f->with_name)},
		{0, "encoding", "the input's encoding, if not UTF-8", OPT_TEXT(&job->input.encoding, "NAME")},
		{0, "strip-html", "remove tags and decode entities", OPT_FLAG(&f->strip_html)},
		{0, "replace", "apply s/PATTERN/TEXT/gi, as in Perl; may be repeated",
	         OPT_LIST(&f->substitutions, "COMMAND")},
		{0, "dates", "spell dates as 2027-01-02", OPT_FLAG(&f->dates)},
		{0, "date-order", "the same, also reading 01/02/2027 in this order",
	         OPT_CHOICE(&f->date_order, orders)},
		{0, "stop-words", "drop the words of a file, or of 'english'; may be repeated",
	         OPT_LIST(&f->stop_lists, "LIST")},
		{0, "max-tokens", "keep only the first N tokens of a field", OPT_INT(&f->max_tokens, 1, INT_MAX)},
		{0, "drop-missing", "drop records that have an empty field", OPT_FLAG(&f->drop_missing)},
		{'u', "unique", "drop lines that have been written before", OPT_FLAG(&f->unique)},
		{0},
	};

	*f = (Flags){.format = FORMAT_UNKNOWN, .date_order = DATES_UNKNOWN_ORDER, .styles = "nltk"};
	char **paths = cli_parse(
		argc, argv,
		"[OPTION...] [FILE...]\n"
		"Cut text, Markdown, HTML, CSV, TSV, JSON or CoNLL into lower-cased word tokens, a record a line.",
		options);

	check_usage(f, options);
	job->default_style = !cli_given("style");
	job->prose = f->whole && job->default_style && !f->sentences && !f->mark && !f->keep_case &&
	             !f->stop_lists.count && !f->max_tokens && !f->model;
	return paths;
}

static void on_abort(int number)
{
	(void)number;
	html_tree_explain_abort();
}

static void set_up(Job *job)
{
	const Flags *f = &job->flags;
	FieldTokenizer *t = &job->tokeniser;

	sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_NODEFER}, NULL);
	fields_set_styles(t, f->styles);
	for (size_t i = 0; i < f->substitutions.count; i++)
		cleaner_substitute(&t->cleaner, f->substitutions.at[i]);
	t->cleaner.date_order = f->date_order;
	t->cleaner.dates = f->dates || f->date_order != DATES_UNKNOWN_ORDER ? dates_pattern() : NULL;
	for (size_t i = 0; i < f->stop_lists.count; i++)
		stopwords_load(&job->stop_words, f->stop_lists.at[i]);
	t->words.stop_words = f->stop_lists.count ? &job->stop_words : NULL;
	t->words.max_tokens = (size_t)f->max_tokens;
	t->words.punkt = job->punkt = punkt_load(f->punkt);
	job->subwords.pieces = f->model ? subword_open(f->model) : NULL;

	job->input.format = f->join ? FORMAT_TOKENS : f->format;
	job->input.whole = f->whole;
	job->input.verbatim = t->styles.at[0] == STYLE_CODE;
	job->input.selection = selection_parse(f->fields);
	job->input.tabbed = t->styles.count > 1 || f->group;
	job->input.sparse = f->drop_missing;
	job->input.unwrap = f->whole ? job->prose || t->styles.at[0] == STYLE_PROSE : f->sentences && !f->mark;
	for (size_t i = 0; i < 64; i++) {
		const Style style = t->styles.at[MIN(i, t->styles.count - 1)];

		job->input.copied |= (uint64_t)(f->model || style == STYLE_CODE || style == STYLE_RAW) << i;
	}
}

static void write_line(Job *job, Span line, const Reader *in)
{
	const uint32_t known = table_size(&job->written);

	if (job->flags.unique && table_add(&job->written, line) < known)
		return;
	const Span name = span_of(job->flags.with_name ? reader_name(in) : "");

	if (name.size && (scan_for(name, 0, "\t\n") < name.size || utf8_valid_prefix(name) < name.size))
		fail("%s: this name cannot be a field, which is UTF-8 with no tab or line break", name.data);
	if (name.size) {
		job->named.count = 0;
		buffer_add(&job->named, line);
		buffer_put(&job->named, '\t');
		buffer_add(&job->named, name);
		line = buffer_span(&job->named);
	}
	if (job->flags.group) {
		groups_add(&job->groups, line);
		return;
	}
	output_write(stdout, line);
	output_write(stdout, (Span){job->flags.null ? "" : "\n", 1});
}

/* Appends the fields, cut into pieces or joined from them, and returns how many came out empty. */
static size_t convert_pieces(Job *job, const SpanList *fields, const Reader *in)
{
	size_t empty = !fields->count;

	for (size_t i = 0; i < fields->count; i++) {
		if (i)
			buffer_put(&job->line, '\t');
		const size_t start = job->line.count;

		if (job->flags.join)
			subword_tokens_decode(&job->subwords, fields->at[i], in, &job->line);
		else
			subword_tokens_encode(&job->subwords, fields->at[i], &job->line);
		empty += job->line.count == start;
	}
	return empty;
}

/* A tagged sentence needs a label for each word, so by default its tokens stay as they are, and it is never split. */
static void set_style(Job *job, bool on_lines, bool tagged)
{
	const Flags *f = &job->flags;
	FieldTokenizer *t = &job->tokeniser;

	if (job->default_style)
		t->styles.at[0] = tagged ? STYLE_SPACE : job->prose ? STYLE_PROSE : STYLE_NLTK;
	t->keep_case = f->keep_case || (tagged && job->default_style);
	t->words.layout = tagged                                  ? SENTENCES_SPACED
	                  : on_lines                              ? SENTENCES_ON_LINES
	                  : f->sentences || f->mark || job->prose ? SENTENCES_MARKED
	                                                          : SENTENCES_SPACED;
}

static void write_record(Job *job, const SpanList *fields, const Records *records)
{
	const Reader *in = records_reader(records);
	const Flags *f = &job->flags;
	FieldTokenizer *t = &job->tokeniser;
	const bool on_lines = f->sentences && !f->mark && !f->whole && fields->count == 1;

	set_style(job, on_lines, records_are_tokens(records));
	t->cleaner.strip_html = f->strip_html && !records_are_parsed(records);
	job->line.count = 0;
	const size_t empty = f->model ? convert_pieces(job, fields, in)
	                              : (f->join ? fields_detokenize : fields_tokenize)(t, fields, &job->line);

	if (t->styles.count > 1 && fields->count != t->styles.count && empty < fields->count)
		reader_fail(in, "%zu styles for %zu fields", t->styles.count, fields->count);
	if (f->group && fields->count == 1 && !empty && !f->with_name)
		reader_fail(in, "--group needs two fields or more, but the record has one");
	if (empty && (f->drop_missing || on_lines))
		return;
	if (!on_lines)
		write_line(job, buffer_span(&job->line), in);
	for (Span rest = buffer_span(&job->line), line; on_lines && span_field(&rest, '\n', &line);)
		write_line(job, line, in);
}

static void tear_down(Job *job)
{
	fields_free(&job->tokeniser);
	subword_tokens_free(&job->subwords);
	punkt_free(job->punkt);
	table_free(&job->stop_words);
	table_free(&job->written);
	free(job->input.selection.choices.at);
	free(job->flags.stop_lists.at);
	free(job->flags.substitutions.at);
	groups_free(&job->groups);
	free(job->line.at);
	free(job->named.at);
}

int main(int argc, char **argv)
{
	Job job = {0};
	char **paths = parse(argc, argv, &job);
	SpanList fields = {0};

	set_up(&job);
	Records *in = records_open(paths, &job.input);

	while (records_next(in, &fields)) {
		write_record(&job, &fields, in);
		if (!records_ready(in))
			output_flush(stdout);
	}
	groups_write(&job.groups, stdout);
	records_close(in);
	free(fields.at);
	tear_down(&job);
	return cli_finish();
}
