#include "model/word_vectors.h"

#include <endian.h>
#include <math.h>

#include "base/scan.h"

enum { MAX_WIDTH = 1 << 16, MAX_BINARY_WORD = 1 << 12 };

typedef struct {
	Reader *in;
	WordVectors vectors;
	size_t promised, found, skipped; /* words; `found` counts the skipped ones too */
} Parser;

static bool is_gap(char c)
{
	return c == ' ' || c == '\t';
}

static Span trimmed(Span text)
{
	while (text.size && is_gap(text.data[text.size - 1]))
		text.size--;
	return text;
}

static int count_items(Span line)
{
	int items = 0;

	for (size_t at = 0; (at = scan_past(line, at, " \t")) < line.size && items <= MAX_WIDTH + 1; items++)
		at = scan_for(line, at, " \t");
	return items;
}

/* Takes a gap and a number off the end of text that white space follows, if some other text comes before them. */
static bool take_number_after(char gap, Span *text, float *number)
{
	const char *start = memrchr(text->data, gap, text->size), *end = text->data + text->size;
	char *stop;

	if (!start || start == text->data || (unsigned char)start[1] <= ' ')
		return false;
	*number = strtof(start + 1, &stop);
	if (stop != end || !isfinite(*number))
		return false;
	text->size = (size_t)(start - text->data);
	return true;
}

static bool take_last_number(Span *text, float *number)
{
	Span rest = trimmed(*text);

	if (!take_number_after(' ', &rest, number) && !take_number_after('\t', &rest, number))
		return false;
	*text = rest;
	return true;
}

/* Where the next word's numbers go. */
static float *next_row(WordVectors *v)
{
	ARRAY_RESERVE(v->values, v->values.count + (size_t)v->width);
	return v->values.at + v->values.count;
}

/* Keeps the next row for this word. word2vec cuts long words at a byte, so that some are not UTF-8. */
static void add_word(Parser *p, Span word)
{
	const Id next = vocab_size(&p->vectors.vocab);

	p->found++;
	if (utf8_valid_prefix(word) < word.size)
		p->skipped++;
	else if (vocab_add(&p->vectors.vocab, word) == next)
		p->vectors.values.count += (size_t)p->vectors.width;
}

/* Leaves the word in `line`. The numbers are counted from the right, because some of GloVe's words hold spaces. */
static bool take_numbers(WordVectors *v, Span *line)
{
	float *row = next_row(v);

	for (int i = v->width - 1; i >= 0; i--)
		if (!take_last_number(line, &row[i]))
			return false;
	return true;
}

static void add_line(Parser *p, Span line)
{
	if (!take_numbers(&p->vectors, &line))
		reader_fail(p->in, "expected a word and %d numbers", p->vectors.width);
	if (take_last_number(&line, &(float){0}))
		reader_fail(p->in, "expected a word and %d numbers, found more", p->vectors.width);
	const Span word = trimmed(span_skip(line, scan_past(line, 0, " \t")));

	add_word(p, word.size ? word : line);
}

/* Sets the width from the first line, and returns whether that is a header with the counts of words and numbers. */
static bool read_width(Parser *p, Span line)
{
	const int items = count_items(line);
	const bool header = items == 2 && scan_past(line, 0, "0123456789 \t") == line.size;
	WordVectors *v = &p->vectors;
	char *end;

	v->width = items - 1;
	if (header) {
		p->promised = strtoull(line.data, &end, 10);
		v->width = (int)MIN(strtoull(end, NULL, 10), MAX_WIDTH + 1);
	}
	if (v->width < 1 || v->width > MAX_WIDTH)
		reader_fail(p->in, "expected a word and from 1 to %d numbers, split by spaces or tabs", MAX_WIDTH);
	while (v->values.count < (size_t)ID_FIRST_WORD * (size_t)v->width)
		ARRAY_PUSH(v->values, 0);
	return header;
}

/* Both of word2vec's formats have the same header. In the binary one, what follows the first word is not text. */
static bool is_binary(Parser *p)
{
	const size_t row_size = (size_t)p->vectors.width * sizeof(float);
	const Span ahead = reader_peek(p->in, MAX_BINARY_WORD + row_size);
	const size_t start = scan_for(ahead, 0, " \t") + 1, line_end = scan_for(ahead, 0, "\r\n");
	Span line = span_range(ahead, 0, line_end);

	if (start + row_size > ahead.size || (line_end < ahead.size && take_numbers(&p->vectors, &line)))
		return false;
	for (size_t i = start; i < start + row_size; i++)
		if (!scan_among(scan_byte(ahead, i), "\t\r\n") &&
		    (scan_byte(ahead, i) < ' ' || scan_byte(ahead, i) > '~'))
			return true;
	return false;
}

/* An entry is a word, a space and little-endian floats. word2vec puts an LF after it; gensim need not. */
static void read_binary(Parser *p)
{
	const size_t width = (size_t)p->vectors.width, row_size = width * sizeof(float);

	for (;;) {
		const Span ahead = reader_peek(p->in, MAX_BINARY_WORD + row_size);
		const size_t start = scan_past(ahead, 0, "\n"), end = scan_for(ahead, start, " ");
		float *row = next_row(&p->vectors);

		if (start == ahead.size)
			return;
		if (end + 1 + row_size > ahead.size)
			fail("%s: the binary vectors are cut off or damaged at word %zu", reader_name(p->in),
			     p->found + 1);
		for (size_t i = 0; i < width; i++) {
			uint32_t bits;

			memcpy(&bits, ahead.data + end + 1 + i * sizeof bits, sizeof bits);
			bits = le32toh(bits);
			memcpy(&row[i], &bits, sizeof bits);
			if (!isfinite(row[i]))
				fail("%s: the vector of word %zu is not finite", reader_name(p->in), p->found + 1);
		}
		add_word(p, span_range(ahead, start, end));
		reader_skip(p->in, end + 1 + row_size);
	}
}

WordVectors word_vectors_read(Reader *in)
{
	Parser p = {.in = in};

	reader_allow_invalid(in);
	for (Span line; reader_line(in, &line);) {
		if (!trimmed(line).size)
			continue;
		if (p.vectors.width || !read_width(&p, line))
			add_line(&p, line);
		else if (is_binary(&p))
			read_binary(&p);
	}
	if (p.found == p.skipped)
		reader_fail(in, "no vectors");
	if (p.promised && p.found != p.promised)
		fail("%s: the first line promises %zu words, but there are %zu", reader_name(in), p.promised, p.found);
	if (p.skipped)
		warning("%s: skipped %zu of %zu words, as not UTF-8 (iconv converts a file in another encoding)",
		        reader_name(in), p.skipped, p.found);
	return p.vectors;
}

void word_vectors_free(WordVectors *v)
{
	vocab_free(&v->vocab);
	free(v->values.at);
}
