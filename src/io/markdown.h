/* markdown.h: GitHub Flavored Markdown to HTML, by cmark-gfm. The library is loaded on first use. */
#pragma once
#include "base/buffer.h"

/* Appends the HTML. Front matter, and the directives of site generators, are left out. */
void markdown_to_html(Span markdown, Buffer *html);
