/* reader.h: lines of UTF-8 from a list of files, plain or compressed, as one stream.
 *
 * An empty list or "-" means stdin. Only LF ends a line; a CR before it, a byte order mark at a file's start and a
 * missing last LF change nothing. Invalid UTF-8, a NUL byte (an earlier stage failed), a tensor stream, an over-long
 * line or a file with CRs and no LF exits, naming the file and the line.
 */
#pragma once
#include "base/buffer.h"
#include "io/source.h"

#define READER_MAX_LINE ((size_t)1 << 30)

typedef struct Reader Reader;

Reader *reader_open(char *const *paths);    /* NULL-terminated; borrowed until close */
Reader *reader_open_file(const char *path); /* borrowed until close */
Reader *reader_of(Source *source);          /* which it closes */
/* Converts from an encoding that iconv knows. Call it before the first line. */
void reader_decode(Reader *r, const char *encoding);
bool reader_try_decode(Reader *r, const char *encoding); /* the same, but false for one that iconv does not know */
bool reader_decodes(const Reader *r);
void reader_free_form(Reader *r);     /* for files in which lines mean nothing, so that they may end in CR alone */
void reader_allow_invalid(Reader *r); /* lets lines through that are not UTF-8, but no NUL */
/* For lines whose words are parted by U+0020 alone, as KenLM parts them: the first other space gets a warning. */
void reader_expect_words(Reader *r);
/* False at the end. The line is valid until the next call, and a CR or an LF follows it in memory. */
bool reader_line(Reader *r, Span *line);
void reader_rest(Reader *r, Buffer *text); /* appends the remaining lines, with an LF between each two */
/* The current file's unread bytes that have come, unchecked: at least `size` of them, unless it ends first. They are
 * valid until the next call that reads, and the latest line no longer is.
 */
Span reader_peek(Reader *r, size_t size);
bool reader_more_ready(const Reader *r);  /* whether peeking further would not have to wait */
void reader_skip(Reader *r, size_t size); /* passes over bytes that reader_peek gave */
/* False if the next line would have to be waited for: the time to answer what has come, and to flush. */
bool reader_ready(const Reader *r);
const char *reader_name(const Reader *r);   /* of the current file */
size_t reader_line_number(const Reader *r); /* of the latest line in that file, from 1 */
_Noreturn void reader_fail(const Reader *r, const char *format, ...) PRINTF_LIKE(2); /* "file:line: message" */
void reader_close(Reader *r);

/* The length of the longest prefix that is UTF-8 with no NUL in it. */
size_t utf8_valid_prefix(Span text);
