#include "io/html_tree.h"

#include "base/scan.h"
#include "io/shared_library.h"

/* HTML5 has each paragraph reopen every formatting element that is unclosed, so a tree can grow with the square of its
 * page. A real page's takes under 100 bytes for each of the page's.
 */
enum { TREE_BYTES_PER_BYTE = 256, TREE_SPARE_BYTES = 1 << 24 };

typedef struct {
	Arena *arena;
	size_t budget;
} TreeMemory;

static _Thread_local const char *page_in_hand; /* its name, while Gumbo is at work */

void html_tree_explain_abort(void)
{
	const char *name = page_in_hand;

	page_in_hand = NULL;
	if (name)
		fail("%s: the HTML parser cannot follow this page's tags (--from text --strip-html removes them)",
		     name);
}

static void *take(void *memory, size_t size)
{
	TreeMemory *m = memory;

	if (size > m->budget)
		html_tree_explain_abort();
	m->budget -= size;
	return arena_take(m->arena, 1, size);
}

/* Gumbo's own way to free a tree recurses as deep as the page nests. */
static void leave_to_arena(void *memory, void *block)
{
	(void)memory;
	(void)block;
}

const GumboNode *html_tree_parse(Arena *arena, Span html, const char *name)
{
	TreeMemory memory = {.arena = arena, .budget = TREE_SPARE_BYTES + TREE_BYTES_PER_BYTE * html.size};
	const GumboOptions options = {.allocator = take,
	                              .deallocator = leave_to_arena,
	                              .userdata = &memory,
	                              .tab_stop = 8,
	                              .max_errors = 0,
	                              .fragment_context = GUMBO_TAG_LAST};

	page_in_hand = name;
	const GumboOutput *tree =
		SHARED_FUNCTION(GUMBO_SONAME, gumbo_parse_with_options)(&options, html.data, html.size);

	page_in_hand = NULL;
	return tree->root;
}

Span html_attribute(const GumboNode *element, const char *name)
{
	const GumboVector *attributes = &element->v.element.attributes;

	for (size_t i = 0; i < attributes->length; i++) {
		const GumboAttribute *a = attributes->data[i];

		if (strcmp(a->name, name) == 0)
			return span_of(a->value);
	}
	return (Span){0};
}

/* What follows a key, as in `text/html; charset=koi8-r`. The text ends with a NUL. */
static Span label_after(Span text, const char *key)
{
	const char *found = text.data ? strcasestr(text.data, key) : NULL;

	return found ? span_of(found + strlen(key)) : (Span){0};
}

/* The first declaration among a node's children: a <meta>, or XHTML's <?xml?>, which HTML takes for a comment. */
static Span find_label(const GumboVector *children)
{
	Span label = {0};

	for (size_t i = 0; i < children->length && !label.size; i++) {
		const GumboNode *n = children->data[i];

		if (n->type == GUMBO_NODE_COMMENT && span_starts(span_of(n->v.text.text), "?xml"))
			label = label_after(span_of(n->v.text.text), "encoding");
		if (n->type != GUMBO_NODE_ELEMENT)
			continue;
		if (n->v.element.tag == GUMBO_TAG_META)
			label = html_attribute(n, "http-equiv").data && !html_attribute(n, "charset").data
			                ? label_after(html_attribute(n, "content"), "charset")
			                : html_attribute(n, "charset");
		else if (n->parent->type == GUMBO_NODE_DOCUMENT || n->parent->parent->type == GUMBO_NODE_DOCUMENT)
			label = find_label(&n->v.element.children);
	}
	return label;
}

void html_tree_encoding(Span start, const char *name, Buffer *encoding)
{
	/* By the WHATWG's Encoding Standard these labels mean a superset, or have another name in iconv. */
	static const struct {
		const char *labels, *encoding;
	} meanings[] = {{"utf-8 utf8 utf-16 utf-16le utf-16be ", ""},
	                {"iso-8859-1 iso8859-1 latin1 us-ascii ascii ", "CP1252"},
	                {"iso-8859-9 latin5 ", "CP1254"},
	                {"iso-8859-8-i ", "ISO-8859-8"},
	                {"tis-620 iso-8859-11 ", "CP874"},
	                {"gb2312 gbk x-gbk ", "GB18030"},
	                {"shift_jis shift-jis sjis x-sjis ", "CP932"},
	                {"euc-kr ", "CP949"}};
	Arena arena = {0};
	Span label = find_label(&html_tree_parse(&arena, start, name)->parent->v.document.children);

	if (label.size) {
		label = span_skip(label, scan_past(label, 0, " =\"'"));
		label.size = scan_for(label, 0, " \"';/,?");
	}
	for (size_t i = 0; label.size && i < COUNT_OF(meanings); i++)
		if (scan_listed(label, meanings[i].labels))
			label = span_of(meanings[i].encoding);
	buffer_add(encoding, scan_starts(label, "ks_c_5601") ? span_of("CP949") : label);
	arena_free(&arena);
}
