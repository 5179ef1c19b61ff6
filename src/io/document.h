/* document.h: the prose of a Markdown or HTML file, as its headings, paragraphs and list items. */
#pragma once
#include "io/format.h"
#include "io/reader.h"

typedef struct Document Document;

/* Reads the whole of `in`, which reads one file. A page's declared encoding holds unless `in` was given one. */
Document *document_open(Reader *in, Format format);
bool document_next(Document *d, Span *block); /* false at the end; the text is valid until close */
void document_close(Document *d);
