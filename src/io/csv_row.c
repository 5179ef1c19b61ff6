#include "io/csv_row.h"

enum { GROWTH = 1 << 20 }; /* libcsv enlarges its buffer by a fixed step */

static int is_line_feed(unsigned char c)
{
	return c == '\n';
}

static int is_space(unsigned char c)
{
	return c == ' ';
}

static int is_never(unsigned char c)
{
	(void)c;
	return false;
}

/* `bytes` may move until the row ends, so only the size is noted. */
static void end_cell(void *data, size_t size, void *row)
{
	Row *r = row;

	buffer_add(&r->bytes, (Span){data, size});
	ARRAY_PUSH(r->cells, (Span){NULL, size});
}

static void end_row(int terminator, void *row)
{
	Row *r = row;
	const char *data = buffer_span(&r->bytes).data;

	(void)terminator;
	for (size_t i = 0; i < r->cells.count; data += r->cells.at[i++].size)
		r->cells.at[i].data = data;
	r->open = false;
}

static void start_parser(Row *r)
{
	csv_init(&r->parser, CSV_STRICT | CSV_REPALL_NL);
	csv_set_delim(&r->parser, (unsigned char)r->delimiter);
	csv_set_term_func(&r->parser, is_line_feed);
	csv_set_space_func(&r->parser, r->padded ? is_space : is_never);
	csv_set_blk_size(&r->parser, GROWTH);
}

/* Strict parsing keeps a stray quote from swallowing the rows after it. But it also stops at a quote inside an unquoted
 * cell (5" disk), which is harmless, so that byte is fed leniently.
 */
static bool parse(Row *r, Span text)
{
	for (;;) {
		text = span_skip(text, csv_parse(&r->parser, text.data, text.size, end_cell, end_row, r));
		if (!text.size)
			return true;
		if (csv_error(&r->parser) != CSV_EPARSE)
			fail("out of memory");
		if (text.data[0] != '"')
			return false;
		csv_set_opts(&r->parser, CSV_REPALL_NL);
		text = span_skip(text, csv_parse(&r->parser, text.data, 1, end_cell, end_row, r));
		csv_set_opts(&r->parser, CSV_STRICT | CSV_REPALL_NL);
	}
}

bool row_feed(Row *r, Span line)
{
	if (!r->open)
		r->cells.count = r->bytes.count = 0;
	if (!r->quoting) {
		for (Span cell; span_field(&line, r->delimiter, &cell);)
			ARRAY_PUSH(r->cells, cell);
		return true;
	}
	if (!csv_get_delim(&r->parser))
		start_parser(r);
	r->open = true;
	return parse(r, line) && parse(r, span_of("\n"));
}

void row_free(Row *r)
{
	csv_free(&r->parser);
	free(r->cells.at);
	free(r->bytes.at);
}
