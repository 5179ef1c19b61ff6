/* html_tree.h: the DOM of an HTML page, as Gumbo builds it by HTML5's rules. The library is loaded on first use. */
#pragma once
#include <gumbo.h>

#include "base/arena.h"
#include "base/buffer.h"

/* Returns the <html> element, which lives in the arena and points into `html`. `name` is for the refusal of a page
 * whose tree is out of all proportion to its size.
 */
const GumboNode *html_tree_parse(Arena *arena, Span html, const char *name);
/* Gumbo fails an assertion on a few tangles of tags, such as SVG that holds a table's cell. Called on SIGABRT, this
 * exits as for bad input if a page was being parsed, so that the next stage learns of it. Otherwise it returns.
 */
void html_tree_explain_abort(void);
/* The name, for iconv, of the encoding that the start of a page declares. It is empty for UTF-8 or none. */
void html_tree_encoding(Span start, const char *name, Buffer *encoding);

Span html_attribute(const GumboNode *element, const char *name); /* its data is NULL if there is none */

static inline const GumboNode *html_child(const GumboNode *element, size_t i) /* NULL past the last */
{
	return i < element->v.element.children.length ? element->v.element.children.data[i] : NULL;
}
