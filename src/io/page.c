#include "io/page.h"

#include "base/scan.h"
#include "base/table.h"
#include "base/unicode.h"

/* What stands between the block's last character and its next. Each outranks those before it. */
typedef enum { GAP_NONE, GAP_NEWLINE, GAP_SPACE, GAP_BREAK } Gap;

/* An element that is open, with what its text inherits. */
typedef struct {
	const GumboNode *node;
	size_t next_child;
	size_t element, block_element;
	unsigned level;
	Span target; /* of a link within the page, with its # */
	bool in_link, in_code, in_list, raised;
	size_t blocks_before; /* these tell the page and the block as they were at its start */
	PageBlock block_before;
	Gap gap_before;
} OpenElement;

typedef struct {
	Page page;
	ARRAY(OpenElement) open;
	PageBlock block; /* which is being filled */
	Gap gap;
	Table notes; /* the ids that raised links have led to */
} Layout;

static void end_block(Layout *l)
{
	if (l->block.size)
		ARRAY_PUSH(l->page.blocks, l->block);
	l->block = (PageBlock){.start = l->page.text.count};
	l->gap = GAP_NONE;
}

/* Chinese and Japanese are wrapped in the source with no space meant. A <br> before lower case only wraps a line. */
static const char *spell_gap(const Layout *l, CodePoint next)
{
	const CodePoint last = unicode_before(buffer_span(&l->page.text), l->page.text.count);

	if (l->gap == GAP_BREAK && !unicode_is(next, UNICODE_LOWER) && last != ',')
		return SENTENCE_MARK;
	return l->gap == GAP_NEWLINE && unicode_is_unspaced(last) && unicode_is_unspaced(next) ? "" : " ";
}

/* Control characters, and those that only say where a line may be broken. */
static bool is_invisible(CodePoint c)
{
	return c < ' ' || c == UNICODE_SOFT_HYPHEN || c == 0x200b || c == 0x2060 || c == 0xfeff;
}

static void add_text(Layout *l, Span text, const OpenElement *in)
{
	PageBlock *b = &l->block;

	for (size_t at = 0; at < text.size;) {
		const CodePoint c = unicode_next(text, &at);

		if (unicode_is_space(c)) {
			if (l->gap == GAP_NONE || (c == '\n' && l->gap == GAP_SPACE))
				l->gap = c == '\n' ? GAP_NEWLINE : GAP_SPACE;
		} else if (!is_invisible(c)) {
			const unsigned width = c < 0x80 ? 1 : unicode_width(c);

			if (!b->size) {
				b->element = in->block_element;
				b->level = in->level;
				b->in_list = in->in_list;
			} else if (l->gap) {
				buffer_add(&l->page.text, span_of(spell_gap(l, c)));
			}
			unicode_put(&l->page.text, c);
			l->gap = GAP_NONE;
			b->size = l->page.text.count - b->start;
			b->width += width;
			b->link_width += in->in_link ? width : 0;
			b->code_width += in->in_code ? width : 0;
		}
	}
}

static void add_break(Layout *l)
{
	if (l->gap == GAP_BREAK)
		end_block(l);
	else
		l->gap = GAP_BREAK;
}

static bool leads_within_page(const GumboNode *link)
{
	return span_starts(html_attribute(link, "href"), "#");
}

static bool is_footnote(const Layout *l, const GumboNode *node)
{
	const Span id = html_attribute(node, "id");

	return id.size && (node->v.element.tag == GUMBO_TAG_LI || node->v.element.tag == GUMBO_TAG_P) &&
	       table_find(&l->notes, id) != TABLE_ABSENT;
}

static void enter(Layout *l, const GumboNode *node, OpenElement parent)
{
	const GumboTag tag = node->v.element.tag;
	const HtmlRole role = is_footnote(l, node) ? ROLE_HIDDEN : html_role(node);
	const bool block = html_is_block(node);
	OpenElement e = parent;

	if (block)
		end_block(l);
	if (tag == GUMBO_TAG_BR)
		add_break(l);
	if (role == ROLE_HIDDEN)
		return;
	e.node = node;
	e.next_child = 0;
	e.element = l->page.elements.count;
	e.block_element = block ? e.element : e.block_element;
	e.level = role == ROLE_HEADING ? (unsigned)(tag - GUMBO_TAG_H1) + 1 : e.level;
	e.target = role == ROLE_LINK && leads_within_page(node) ? html_attribute(node, "href") : e.target;
	/* A heading often links to itself. */
	e.in_link |= role == ROLE_LINK ? !(e.level && leads_within_page(node))
	                               : !block && (role == ROLE_BOILERPLATE || role == ROLE_CHROME);
	e.in_code |= role == ROLE_CODE;
	e.in_list |= role == ROLE_ITEM;
	e.raised |= tag == GUMBO_TAG_SUP;
	if (e.raised && e.target.size > 1 && (role == ROLE_LINK || tag == GUMBO_TAG_SUP))
		table_add(&l->notes, span_skip(e.target, 1));
	e.blocks_before = l->page.blocks.count;
	e.block_before = l->block;
	e.gap_before = l->gap;
	ARRAY_PUSH(l->page.elements, (PageElement){.tag = tag, .role = role, .parent = parent.element});
	ARRAY_PUSH(l->open, e);
}

/* Whether the element that ends is a footnote's mark, as in <sup><a>1</a></sup> and <a>[1]</a>, a sign such as ¶ or #
 * that links to an anchor, or a link in brackets after a heading, such as [edit].
 */
static bool is_marker(const Layout *l, const OpenElement *e)
{
	enum { LONGEST_MARKER = 32 };
	const PageBlock *before = &e->block_before;
	const size_t linked = l->block.link_width - before->link_width;

	if (l->page.blocks.count > e->blocks_before || l->block.size - before->size > LONGEST_MARKER)
		return false;
	const Span text = unicode_strip(span_skip(buffer_span(&l->page.text), before->start + before->size));
	const bool bracketed = span_starts(text, "[") && span_ends(text, "]");

	if ((linked && (e->raised || (bracketed && e->level))) || (e->raised && span_is(text, "[]")))
		return true;
	if (e->node->v.element.tag != GUMBO_TAG_A || !html_attribute(e->node, "href").size)
		return false;
	for (size_t at = 0; at < text.size;)
		if (unicode_is(unicode_next(text, &at), bracketed ? UNICODE_LETTER : UNICODE_LETTER | UNICODE_NUMBER))
			return false;
	return text.size && !e->in_code && (bracketed || e->level || leads_within_page(e->node));
}

static void leave(Layout *l)
{
	const OpenElement *e = &l->open.at[--l->open.count];

	l->page.elements.at[e->element].end = l->page.elements.count;
	if (html_is_block(e->node)) {
		end_block(l);
	} else if (is_marker(l, e)) {
		l->block = e->block_before;
		l->gap = MAX(l->gap, e->gap_before);
		l->page.text.count = l->block.start + l->block.size;
	}
}

Page page_layout(const GumboNode *root)
{
	Layout l = {0};

	ARRAY_RESERVE(l.page.text, 1);
	for (enter(&l, root, (OpenElement){0}); l.open.count;) {
		OpenElement *top = &l.open.at[l.open.count - 1];
		const GumboNode *child = html_child(top->node, top->next_child++);

		if (!child)
			leave(&l);
		else if (child->type == GUMBO_NODE_ELEMENT)
			enter(&l, child, *top);
		else if (child->type == GUMBO_NODE_TEXT || child->type == GUMBO_NODE_WHITESPACE)
			add_text(&l, span_of(child->v.text.text), top);
	}
	free(l.open.at);
	table_free(&l.notes);
	return l.page;
}

void page_free(Page *p)
{
	free(p->elements.at);
	free(p->blocks.at);
	free(p->text.at);
}
