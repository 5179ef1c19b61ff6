#include "io/conll.h"

#include "base/unicode.h"

enum { CONLLU_WIDTH = 10, CONLLU_FORM = 1, CONLLU_UPOS = 3 };

struct Conll {
	Reader *in;
	const Selection *selection;
	Buffer block;           /* the lines between two blank ones, each with its LF */
	size_t first_line;      /* the number of the block's */
	size_t width;           /* 0 until a sentence has been read */
	bool tabbed;            /* else spaces part the columns */
	bool numbered;          /* the first column counts the words */
	bool header_due;        /* the next row names the columns */
	ARRAY(size_t) columns;  /* for each choice, or else for the word and its label */
	SpanList cells, chosen; /* of the latest row */
	Buffer *texts;          /* for each field */
	size_t fields;
};

Conll *conll_open(Reader *in, const Selection *selection)
{
	const size_t fields = selection->width ? selection->width : 2;
	Conll *c = NEW(Conll, 1);

	*c = (Conll){.in = in, .selection = selection, .texts = NEW(Buffer, fields), .fields = fields};
	return c;
}

static bool has_tab(Span line)
{
	line = unicode_strip(line);
	return scan_for(line, 0, "\t") < line.size;
}

/* Blank cells at the line's end are left out. */
static void split_cells(Span line, bool tabbed, SpanList *cells)
{
	cells->count = 0;
	for (Span cell; span_field(&line, tabbed ? '\t' : ' ', &cell);)
		if (tabbed || cell.size)
			ARRAY_PUSH(*cells, cell);
	while (cells->count && !unicode_strip(cells->at[cells->count - 1]).size)
		cells->count--;
}

static bool is_document_start(Span line)
{
	return span_starts(line, "-DOCSTART-");
}

/* Whether a line before a sentence's first row is a comment. "#" and "#tag" are words too, in rows like the others. */
static bool is_comment(Conll *c, Span line)
{
	Span rest = span_skip(line, 1), word;

	if (!span_starts(line, "#"))
		return false;
	split_cells(line, c->tabbed, &c->cells);
	if (c->numbered || c->cells.count != c->width)
		return true;
	return scan_byte(line, 1) == ' ' && (scan_for(line, 0, "=") < line.size ||
	                                     (unicode_split(&rest, &word) && scan_listed(word, "id newdoc newpar ")));
}

/* Reads up to a blank line. False if only blank lines are left. */
static bool read_block(Conll *c)
{
	c->block.count = 0;
	for (Span line; reader_line(c->in, &line);) {
		if (!unicode_strip(line).size || is_document_start(line)) {
			if (c->block.count)
				break;
			continue;
		}
		if (!c->block.count)
			c->first_line = reader_line_number(c->in);
		buffer_add(&c->block, line);
		buffer_put(&c->block, '\n');
		if (c->block.count > READER_MAX_LINE)
			reader_fail(c->in, "the sentence is longer than %zu bytes", READER_MAX_LINE);
	}
	return c->block.count > 0;
}

static bool next_line(Span *rest, Span *line)
{
	return span_field(rest, '\n', line) && rest->data;
}

static void find_columns(Conll *c, const SpanList *names, size_t line_number)
{
	const Selection *s = c->selection;

	for (size_t i = 0; i < s->choices.count; i++) {
		const size_t column = selection_find(s, i, names);

		if (column >= names->count)
			selection_refuse(s, i, names, reader_name(c->in), line_number);
		ARRAY_PUSH(c->columns, column);
	}
}

static void choose_columns(Conll *c)
{
	const bool conllu = c->numbered && c->width == CONLLU_WIDTH;
	SpanList names = {0};

	if (!c->selection->width) {
		if (c->width < 2)
			fail("%s:%zu: there are no labels: --fields 1 reads the words alone", reader_name(c->in),
			     c->first_line);
		ARRAY_PUSH(c->columns, c->numbered ? CONLLU_FORM : 0);
		ARRAY_PUSH(c->columns, conllu ? CONLLU_UPOS : c->width - 1);
	} else if (conllu) {
		split_cells(span_of("id form lemma upos xpos feats head deprel deps misc"), false, &names);
		find_columns(c, &names, c->first_line);
		free(names.at);
	} else if (c->selection->by_number) {
		find_columns(c, &c->cells, c->first_line);
	} else {
		c->header_due = true;
	}
}

/* Takes the file's layout from the block's rows that cannot be comments, if it has any. */
static void learn_layout(Conll *c)
{
	Span last = {0};
	int counted = 0;
	bool numbered = true;

	for (Span rest = buffer_span(&c->block), line; next_line(&rest, &line);) {
		const Span id = span_range(line, 0, scan_for(line, 0, " \t"));

		if (span_starts(line, "#")) {
			last = has_tab(line) && scan_byte(line, 1) != ' ' ? line : last;
			continue;
		}
		last = line;
		if (scan_number(id) == counted + 1)
			counted++;
		else
			numbered &= scan_number(id) < 0 && scan_past(id, 0, "0123456789-.") == id.size;
	}
	if (!last.size)
		return;
	c->tabbed = has_tab(last);
	split_cells(last, c->tabbed, &c->cells);
	c->width = c->cells.count;
	c->numbered = numbered && counted && c->width > (counted > 1 ? 2 : 4);
	choose_columns(c);
}

static void add_token(Buffer *text, Span cell)
{
	const size_t start = text->count;

	for (Span part; unicode_split(&cell, &part); buffer_add(text, part))
		if (text->count)
			buffer_put(text, text->count > start ? '_' : ' ');
	if (text->count == start)
		buffer_add_word(text, span_of("_"));
}

static void add_row(Conll *c, Span line, size_t line_number)
{
	split_cells(line, c->tabbed, &c->cells);
	if (c->cells.count != c->width)
		fail("%s:%zu: expected %zu columns with %s between them, found %zu", reader_name(c->in), line_number,
		     c->width, c->tabbed ? "tabs" : "spaces", c->cells.count);
	if (c->header_due) {
		find_columns(c, &c->cells, line_number);
		c->header_due = false;
		return;
	}
	if (c->numbered && !scan_past(c->cells.at[0], 0, "0123456789"))
		fail("%s:%zu: expected the word's number first, as in the first sentence", reader_name(c->in),
		     line_number);
	if (c->numbered && scan_for(c->cells.at[0], 0, "-.") < c->cells.at[0].size)
		return;
	selection_start(c->selection, &c->chosen);
	for (size_t i = 0; i < c->columns.count; i++) {
		if (c->selection->width)
			selection_offer(c->selection, i, c->cells.at[c->columns.at[i]], &c->chosen);
		else
			ARRAY_PUSH(c->chosen, c->cells.at[c->columns.at[i]]);
	}
	for (size_t i = 0; i < c->fields; i++)
		add_token(&c->texts[i], c->chosen.at[i]);
}

bool conll_next(Conll *c, SpanList *fields)
{
	for (size_t i = 0; i < c->fields; i++)
		c->texts[i].count = 0;
	while (!c->texts[0].count) {
		if (!read_block(c))
			return false;
		if (!c->width)
			learn_layout(c);
		size_t number = c->first_line;

		for (Span rest = buffer_span(&c->block), line; next_line(&rest, &line); number++)
			if ((c->texts[0].count && !c->numbered) || !is_comment(c, line))
				add_row(c, line, number);
	}
	fields->count = 0;
	for (size_t i = 0; i < c->fields; i++)
		ARRAY_PUSH(*fields, buffer_span(&c->texts[i]));
	return true;
}

void conll_close(Conll *c)
{
	for (size_t i = 0; i < c->fields; i++)
		free(c->texts[i].at);
	free(c->texts);
	free(c->block.at);
	free(c->columns.at);
	free(c->cells.at);
	free(c->chosen.at);
	free(c);
}
