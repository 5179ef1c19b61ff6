/* paragraphs.h: the paragraphs of hard-wrapped prose, such as a book or a mail, each joined into one text.
 *
 * The result depends on the file's lines alone, never on how fast they arrive. Nothing seeks, so pipes work.
 */
#pragma once
#include "io/reader.h"

typedef enum {
	PARAGRAPHS_ALWAYS,    /* blank lines part the paragraphs, and give no text themselves */
	PARAGRAPHS_IF_WRAPPED /* the same if the file is wrapped prose; else each line is a text, blank or not */
} ParagraphMode;

typedef struct Paragraphs Paragraphs;

Paragraphs *paragraphs_open(Reader *in, ParagraphMode mode); /* `in` reads one file, and is borrowed until close */
/* False at the end. The text is valid until the next call. Two line feeds follow a heading or a list's item that has
 * no blank line after it, so that it stays a sentence of its own. A line that may stop in mid-sentence is given only
 * once up to 100 more have been read, so the reader's line number may be ahead.
 */
bool paragraphs_next(Paragraphs *p, Span *text);
bool paragraphs_ready(const Paragraphs *p); /* as reader_ready, counting the lines that were read ahead */
void paragraphs_close(Paragraphs *p);
