#include "model/word_vectors.h"

#include <math.h>

enum { MAX_WIDTH = 1 << 16 };

static Span trimmed(Span line)
{
	while (line.size && line.data[line.size - 1] == ' ')
		line.size--;
	return line;
}

static int count_spaces(Span line)
{
	int spaces = 0;

	for (size_t i = 0; i < line.size && spaces <= MAX_WIDTH; i++)
		spaces += line.data[i] == ' ';
	return spaces;
}

/* Takes " NUMBER" off the end of text that a space or a NUL follows, if some other text comes before it. */
static bool take_last_number(Span *text, float *number)
{
	const char *space = memrchr(text->data, ' ', text->size), *end = text->data + text->size;
	char *stop;

	if (!space || space == text->data || space + 1 == end)
		return false;
	*number = strtof(space + 1, &stop);
	if (stop != end || !isfinite(*number))
		return false;
	text->size = (size_t)(space - text->data);
	return true;
}

/* The numbers are counted from the right, because some of GloVe's words hold spaces. */
static void add_line(WordVectors *v, const Reader *in, Buffer *line)
{
	const Id next = vocab_size(&v->vocab);
	Span word = {buffer_string(line), line->count};

	ARRAY_RESERVE(v->values, v->values.count + (size_t)v->width);
	for (int i = v->width - 1; i >= 0; i--)
		if (!take_last_number(&word, &v->values.at[v->values.count + (size_t)i]))
			reader_fail(in, "expected a word and %d numbers", v->width);
	if (take_last_number(&word, &(float){0}))
		reader_fail(in, "expected a word and %d numbers, found more", v->width);
	if (vocab_add(&v->vocab, word) == next)
		v->values.count += (size_t)v->width;
}

static bool is_header(const char *line, size_t *words, int *width)
{
	char *end;

	if (line[strspn(line, "0123456789 ")] || count_spaces(span_of(line)) != 1)
		return false;
	*words = strtoull(line, &end, 10);
	*width = (int)MIN(strtoull(end, NULL, 10), MAX_WIDTH + 1);
	return true;
}

WordVectors word_vectors_read(Reader *in)
{
	WordVectors v = {0};
	Buffer text = {0};
	size_t promised = 0, found = 0;

	for (Span line; reader_line(in, &line); text.count = 0) {
		buffer_add(&text, trimmed(line));
		if (!text.count)
			continue;
		if (!v.width) {
			const bool header = is_header(buffer_string(&text), &promised, &v.width);

			v.width = header ? v.width : count_spaces(buffer_span(&text));
			if (v.width < 1 || v.width > MAX_WIDTH)
				reader_fail(in, "expected a word and from 1 to %d numbers, split by spaces", MAX_WIDTH);
			while (v.values.count < (size_t)ID_FIRST_WORD * (size_t)v.width)
				ARRAY_PUSH(v.values, 0);
			if (header)
				continue;
		}
		add_line(&v, in, &text);
		found++;
	}
	if (!found)
		reader_fail(in, "no vectors");
	if (promised && found != promised)
		reader_fail(in, "the first line promises %zu words, but there are %zu", promised, found);
	free(text.at);
	return v;
}

void word_vectors_free(WordVectors *v)
{
	vocab_free(&v->vocab);
	free(v->values.at);
}
