#include "io/paste.h"

Paste paste_open(char *const *paths, const char *encoding)
{
	Paste p = {0};

	for (int standard_inputs = 0; *paths; paths++) {
		if ((standard_inputs += strcmp(*paths, "-") == 0) > 1)
			fail_usage("only one of the pasted files can be standard input");
		Reader *in = reader_open_file(*paths);

		if (encoding)
			reader_decode(in, encoding);
		ARRAY_PUSH(p, in);
	}
	return p;
}

static _Noreturn void refuse_lengths(const Reader *shorter, Reader *longer)
{
	for (Span line; reader_line(longer, &line);)
		continue;
	fail("%s has %zu lines, but %s has %zu: pasted files need a line each for every record", reader_name(longer),
	     reader_line_number(longer), reader_name(shorter), reader_line_number(shorter));
}

bool paste_next(const Paste *p, SpanList *fields)
{
	Reader *ended = NULL, *going = NULL;

	fields->count = 0;
	for (size_t i = 0; i < p->count; i++) {
		Span line;

		if (reader_line(p->at[i], &line)) {
			going = p->at[i];
			ARRAY_PUSH(*fields, line);
		} else {
			ended = p->at[i];
		}
	}
	if (ended && going)
		refuse_lengths(ended, going);
	return going;
}

bool paste_ready(const Paste *p)
{
	for (size_t i = 0; i < p->count; i++)
		if (!reader_ready(p->at[i]))
			return false;
	return true;
}

void paste_close(Paste *p)
{
	for (size_t i = 0; i < p->count; i++)
		reader_close(p->at[i]);
	free(p->at);
}
