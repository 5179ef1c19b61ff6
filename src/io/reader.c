#include "io/reader.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <utf8proc.h>

#include "base/scan.h"
#include "base/unicode.h"
#include "io/file_type.h"

enum { CHUNK = 1 << 16, MAX_EXPANSION = 16 /* bytes of UTF-8 for one byte of any encoding */ };

struct Reader {
	char *const *paths; /* those not yet opened */
	Source *source;
	size_t line_number;
	Buffer text;
	size_t start, scanned; /* in `text`: the next line's start, and how far it is known to hold no LF */
	char *encoding;        /* NULL for UTF-8 */
	iconv_t converter;
	Buffer undecoded;
	bool free_form, allows_invalid, expects_words;
	char head[FILE_TYPE_BYTES]; /* the file's first bytes, as far as they were read */
	size_t head_size;
};

size_t utf8_valid_prefix(Span text)
{
	const uint64_t ones = UINT64_MAX / 255;
	size_t i = 0;

	while (i < text.size) {
		uint64_t word = 0;
		utf8proc_int32_t point;

		if (text.size - i >= sizeof word)
			memcpy(&word, text.data + i, sizeof word);
		if (!((word | (word - ones)) & ones << 7)) { /* eight bytes, each from 1 to 127 */
			i += sizeof word;
		} else if ((signed char)text.data[i] > 0) {
			i++;
		} else {
			const utf8proc_ssize_t width = utf8proc_iterate((const utf8proc_uint8_t *)text.data + i,
			                                                (utf8proc_ssize_t)(text.size - i), &point);

			if (width < 2)
				break;
			i += (size_t)width;
		}
	}
	return i;
}

Reader *reader_of(Source *source)
{
	static char *const none[] = {NULL};
	Reader *r = NEW(Reader, 1);

	r->paths = none;
	r->source = source;
	ARRAY_RESERVE(r->text, CHUNK);
	return r;
}

Reader *reader_open_file(const char *path)
{
	return reader_of(source_open(path));
}

Reader *reader_open(char *const *paths)
{
	paths = source_paths(paths);
	Reader *r = reader_open_file(paths[0]);

	r->paths = paths + 1;
	return r;
}

bool reader_try_decode(Reader *r, const char *encoding)
{
	r->converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)r->converter == -1)
		return false;
	r->encoding = string_printf("%s", encoding);
	buffer_add(&r->undecoded, buffer_span(&r->text)); /* what was peeked at */
	r->text.count = r->head_size = 0;
	return true;
}

void reader_decode(Reader *r, const char *encoding)
{
	if (!reader_try_decode(r, encoding))
		fail_usage("unknown encoding '%s' (iconv -l lists them)", encoding);
}

bool reader_decodes(const Reader *r)
{
	return r->encoding;
}

void reader_free_form(Reader *r)
{
	r->free_form = true;
}

void reader_allow_invalid(Reader *r)
{
	r->allows_invalid = true;
}

void reader_expect_words(Reader *r)
{
	r->expects_words = true;
}

/* Counts the lines that were only peeked at, up to the one that is being read. */
static void move_to_last_line(Reader *r)
{
	r->line_number++;
	for (size_t i = r->start; i < r->text.count; i++)
		r->line_number += r->text.at[i] == '\n';
}

/* Text before a bad byte is handed over first, so that the failure names the right line. */
static size_t read_decoded(Reader *r)
{
	for (Buffer *raw = &r->undecoded;;) {
		ARRAY_RESERVE(*raw, CHUNK);
		ARRAY_RESERVE(r->text, r->text.count + (raw->count + 1) * MAX_EXPANSION);
		char *in = raw->at, *const start = r->text.at + r->text.count, *out = start;
		size_t room = r->text.capacity - r->text.count;
		const bool invalid =
			iconv(r->converter, &in, &raw->count, &out, &room) == (size_t)-1 && errno == EILSEQ;

		memmove(raw->at, in, raw->count);
		if (out > start)
			return (size_t)(out - start);
		const size_t got =
			invalid ? 0 : source_read(r->source, raw->at + raw->count, raw->capacity - raw->count);

		if (!got && raw->count) {
			move_to_last_line(r);
			reader_fail(r, "not valid %s (tok --encoding names another)", r->encoding);
		}
		if (!got) { /* some encodings hold a letter back, in case an accent follows */
			iconv(r->converter, NULL, NULL, &out, &room);
			return (size_t)(out - start);
		}
		raw->count += got;
	}
}

static bool read_more(Reader *r)
{
	if (r->start) {
		r->text.count -= r->start;
		memmove(r->text.at, r->text.at + r->start, r->text.count);
		r->scanned -= r->start;
		r->start = 0;
	}
	if (r->text.count > READER_MAX_LINE) {
		r->line_number++;
		reader_fail(r, "the line is longer than %zu bytes", READER_MAX_LINE);
	}
	ARRAY_RESERVE(r->text, r->text.count + CHUNK);
	const size_t got = r->encoding ? read_decoded(r) : source_read(r->source, r->text.at + r->text.count, CHUNK);
	const size_t noted = MIN(got, sizeof r->head - r->head_size);

	memcpy(r->head + r->head_size, r->text.at + r->text.count, noted);
	r->head_size += noted;
	r->text.count += got;
	return got > 0;
}

static bool next_file(Reader *r)
{
	if (!*r->paths)
		return false;
	source_close(r->source);
	r->source = source_open(*r->paths++);
	r->line_number = r->head_size = 0;
	if (r->encoding) { /* a reset would keep the byte order that the last file declared */
		iconv_close(r->converter);
		r->converter = iconv_open("UTF-8", r->encoding);
		if ((intptr_t)r->converter == -1)
			fail_errno(r->encoding);
	}
	return true;
}

/* `unended`: the line is its file's last, and had no LF. */
static void check(const Reader *r, Span line, bool unended)
{
	const size_t valid = r->allows_invalid ? strnlen(line.data, line.size) : utf8_valid_prefix(line);

	if (valid == line.size && unended && r->line_number == 1 && !r->free_form && memchr(line.data, '\r', line.size))
		reader_fail(r, "a CR inside the line, and no LF: if lines end in CR alone, tr '\\r' '\\n' mends them");
	if (valid == line.size)
		return;
	if (r->line_number == 1 && memmem(line.data, MIN(line.size, 10), "\0\0\0\0{", 5))
		reader_fail(r, "expected text, found tensors (embed --dump prints them as text)");
	if (!line.data[valid] && valid + 1 == line.size && unended)
		reader_fail(r, "an earlier stage failed");
	const char *if_binary = r->line_number == 1 ? "; unpack an archive, and save a document as text or CSV" : "";

	if (!line.data[valid])
		reader_fail(r, "a NUL byte: an earlier stage failed, or this is not UTF-8 text (see tok --encoding%s)",
		            if_binary);
	reader_fail(r, "byte %zu is not UTF-8 (tok --encoding converts other encodings%s)", valid + 1, if_binary);
}

static void watch_for_spaces(Reader *r, Span line)
{
	for (size_t at = 0; r->expects_words && (at = scan_for(line, at, "\xc2\xe1\xe2\xe3")) < line.size;) {
		const bool mark = span_gap(line, at);
		const CodePoint c = unicode_next(line, &at);

		if (unicode_is_space(c) && !mark) {
			warning("%s:%zu: to a model of words, the space U+%04X is part of a word (tok makes it a plain "
			        "one)",
			        reader_name(r), r->line_number, (unsigned)c);
			r->expects_words = false;
		}
	}
}

bool reader_line(Reader *r, Span *line)
{
	const char *end;
	bool unended = false;

	while (!(end = memchr(r->text.at + r->scanned, '\n', r->text.count - r->scanned))) {
		r->scanned = r->text.count;
		if (read_more(r))
			continue;
		unended = r->text.count > 0;
		if (unended)
			buffer_put(&r->text, '\n');
		else if (!next_file(r))
			return false;
	}
	*line = (Span){r->text.at + r->start, (size_t)(end - r->text.at) - r->start};
	r->start = r->scanned = r->start + line->size + 1;
	if (++r->line_number == 1)
		*line = span_without_bom(*line);
	if (line->size && line->data[line->size - 1] == '\r')
		line->size--;
	check(r, *line, unended);
	watch_for_spaces(r, *line);
	return true;
}

void reader_rest(Reader *r, Buffer *text)
{
	bool first = true;

	for (Span line; reader_line(r, &line); first = false) {
		if (!first)
			buffer_put(text, '\n');
		buffer_add(text, line);
		if (text->count > READER_MAX_LINE)
			reader_fail(r, "the record is longer than %zu bytes", READER_MAX_LINE);
	}
}

Span reader_peek(Reader *r, size_t size)
{
	while (r->text.count - r->start < size && read_more(r))
		continue;
	return span_skip(buffer_span(&r->text), r->start);
}

bool reader_more_ready(const Reader *r)
{
	return source_ready(r->source);
}

void reader_skip(Reader *r, size_t size)
{
	r->start += size;
	r->scanned = MAX(r->scanned, r->start);
}

bool reader_ready(const Reader *r)
{
	return memchr(r->text.at + r->scanned, '\n', r->text.count - r->scanned) || source_ready(r->source);
}

const char *reader_name(const Reader *r)
{
	return source_name(r->source);
}

size_t reader_line_number(const Reader *r)
{
	return r->line_number;
}

/* Whatever went wrong in a binary file of a known type, the type is the cause. */
void reader_fail(const Reader *r, const char *format, ...)
{
	enum { CUT_CHARACTER = 3 }; /* the head may end with this many bytes of one */
	const Span head = {.data = r->head, .size = r->head_size};
	const char *advice = utf8_valid_prefix(head) + CUT_CHARACTER < head.size ? file_type_advice(head) : NULL;
	va_list arguments;

	if (advice)
		fail("%s: %s", reader_name(r), advice);
	va_start(arguments, format);
	fail_at(reader_name(r), r->line_number, format, arguments);
}

void reader_close(Reader *r)
{
	if (r->encoding)
		iconv_close(r->converter);
	source_close(r->source);
	free(r->encoding);
	free(r->text.at);
	free(r->undecoded.at);
	free(r);
}
