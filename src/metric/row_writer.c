#include "metric/row_writer.h"

#include <jansson.h>
#include <math.h>

#include "io/reader.h"

static void put_name(Buffer *to, const char *name, const char *part)
{
	buffer_printf(to, "%s%s%s", name ? name : "", name && part ? "." : "", part ? part : "");
}

/* Each field ends in a separator, which row_writer_end takes from the last. */
static void begin_field(RowWriter *w, const char *name, const char *part)
{
	if (w->json) {
		buffer_add(&w->row, span_of(w->row.count ? "\"" : "{\""));
		put_name(&w->row, name, part);
		buffer_add(&w->row, span_of("\":"));
	} else if (!w->rows) {
		put_name(&w->header, name, part);
		buffer_put(&w->header, '\t');
	}
}

/* A file's name need not be UTF-8, as JSON must be. */
static void put_json_string(Buffer *to, Span text)
{
	Buffer valid = {0};

	for (size_t size; (size = utf8_valid_prefix(text)) < text.size; text = span_skip(text, size + 1))
		buffer_printf(&valid, "%.*s\uFFFD", (int)size, text.data);
	buffer_add(&valid, text);
	json_t *string = json_stringn(buffer_string(&valid), valid.count);
	char *quoted = json_dumps(string, JSON_ENCODE_ANY);

	if (!quoted)
		fail("out of memory");
	buffer_add(to, span_of(quoted));
	free(quoted);
	json_decref(string);
	free(valid.at);
}

void row_writer_text(RowWriter *w, const char *name, const char *part, Span text)
{
	begin_field(w, name, part);
	if (w->json)
		put_json_string(&w->row, text);
	else /* a file's name may hold a tab or an LF, which must not break the row */
		for (size_t i = 0; i < text.size; i++)
			buffer_put(&w->row, (unsigned char)text.data[i] < ' ' ? ' ' : text.data[i]);
	buffer_put(&w->row, w->json ? ',' : '\t');
}

void row_writer_number(RowWriter *w, const char *name, const char *part, double value, int digits)
{
	begin_field(w, name, part);
	if (w->json && !isfinite(value))
		buffer_add(&w->row, span_of("null"));
	else if (digits == 0 && fabs(value) < 1e15) /* an integer is far quicker to print */
		buffer_printf(&w->row, "%lld", llrint(value));
	else if (!isnan(value))
		buffer_printf(&w->row, "%.*f", digits, value);
	buffer_put(&w->row, w->json ? ',' : '\t');
}

void row_writer_end(RowWriter *w)
{
	if (!w->rows++ && !w->json)
		output_line(w->out, (Span){w->header.at, w->header.count - 1});
	w->row.count--;
	if (w->json)
		buffer_put(&w->row, '}');
	output_line(w->out, buffer_span(&w->row));
	w->row.count = 0;
}

void row_writer_free(RowWriter *w)
{
	free(w->header.at);
	free(w->row.at);
}
