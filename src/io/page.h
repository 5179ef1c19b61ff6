/* page.h: an HTML page as a browser would lay it out: blocks of text, and the elements that they lie in. */
#pragma once
#include "io/html_role.h"

/* Elements are in document order, so that one's descendants follow it. The first is the root, and its own parent. */
typedef struct {
	GumboTag tag;
	HtmlRole role;
	size_t parent, end; /* `end` is one past its last descendant */
} PageElement;

/* The text between two line breaks. Widths are in columns, without spaces, so that scripts weigh about the same. */
typedef struct {
	size_t start, size; /* in the page's text */
	size_t element;     /* the innermost that holds it and breaks the line */
	size_t width;
	size_t link_width; /* of links, and of inline boilerplate */
	size_t code_width;
	unsigned level; /* of a heading, from 1; else 0 */
	bool in_list;
} PageBlock;

typedef struct {
	ARRAY(PageElement) elements;
	ARRAY(PageBlock) blocks;
	Buffer text;
} Page;

/* Leaves out hidden elements, footnotes, and links that only mark one or an anchor. White space becomes single spaces,
 * and a <br> that seems to end a sentence becomes a sentence mark.
 */
Page page_layout(const GumboNode *root);
void page_free(Page *p);

static inline Span page_text(const Page *p, const PageBlock *b)
{
	return (Span){.data = p->text.at + b->start, .size = b->size};
}
