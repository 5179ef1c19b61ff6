#include "io/markdown.h"

#include <cmark-gfm-core-extensions.h>

#include "base/scan.h"
#include "base/unicode.h"
#include "io/shared_library.h"

/* The library of extensions brings the parser's with it. */
#define CMARK(f) SHARED_FUNCTION(CMARK_SONAME, f)

/* YAML between two lines of ---, or TOML between two of +++. A rule with a blank line under it starts neither. */
static Span without_front_matter(Span text)
{
	Span rest = text, fence, line;

	if (!span_field(&rest, '\n', &fence) || !scan_listed(fence = unicode_strip(fence), "--- +++ ") ||
	    scan_byte(rest, 0) == '\n')
		return text;
	while (span_field(&rest, '\n', &line))
		if (span_equal(unicode_strip(line), fence) || span_is(line, "..."))
			return rest;
	return text;
}

/* A line that is no Markdown, but speaks to a site's generator: an admonition's fence, a template's tag, a formula. */
static bool is_directive(Span line)
{
	static const struct {
		const char *start, *end;
	} kinds[] = {{":::", ""},       {"!!! ", ""}, {"??? ", ""}, {"[!", "]"}, {"[TOC]", ""},
	             {"[[_TOC_]]", ""}, {"{%", "%}"}, {"{{", "}}"}, {"{:", "}"}, {"$$", "$$"}};

	line = unicode_strip(span_skip(line, scan_past(line, 0, "> ")));
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (span_starts(line, kinds[i].start) && span_ends(line, kinds[i].end) && !span_starts(line, "[!["))
			return true;
	return false;
}

/* A heading may end in attributes, such as {#id}. */
static Span without_attributes(Span line)
{
	const char *brace = span_starts(line, "#") && span_ends(line, "}") ? memrchr(line.data, '{', line.size) : NULL;

	return brace && scan_among((unsigned char)brace[1], "#.:-") ? span_range(line, 0, (size_t)(brace - line.data))
	                                                            : line;
}

static void remove_dialects(Span text, Buffer *plain)
{
	for (Span rest = without_front_matter(text), line; span_field(&rest, '\n', &line);) {
		if (span_is(line, "$$")) /* a formula is left out as code is */
			buffer_add(plain, span_of("~~~"));
		else if (!is_directive(line))
			buffer_add(plain, without_attributes(line));
		buffer_put(plain, '\n');
	}
}

/* A tag in a sentence is often only mentioned, and an unclosed <table> or <script> would swallow the text after it. */
static void remove_inline_tags(cmark_node *document)
{
	__typeof__(&cmark_iter_next) next = CMARK(cmark_iter_next);
	__typeof__(&cmark_iter_get_node) node_of = CMARK(cmark_iter_get_node);
	__typeof__(&cmark_node_get_type) type_of = CMARK(cmark_node_get_type);
	cmark_iter *nodes = CMARK(cmark_iter_new)(document);

	while (next(nodes) != CMARK_EVENT_DONE) {
		if (type_of(node_of(nodes)) != CMARK_NODE_HTML_INLINE)
			continue;
		const Span tag = span_of(CMARK(cmark_node_get_literal)(node_of(nodes)));
		const size_t name = scan_past(tag, 0, "</");

		if (!scan_listed(span_range(tag, name, scan_for(tag, name, " \t\n/>")), "a br sup "))
			CMARK(cmark_node_set_literal)(node_of(nodes), "");
	}
	CMARK(cmark_iter_free)(nodes);
}

void markdown_to_html(Span markdown, Buffer *html)
{
	static const char *const extensions[] = {"table", "strikethrough", "tasklist"};
	const int options = CMARK_OPT_UNSAFE | CMARK_OPT_FOOTNOTES | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE;
	Buffer plain = {0};

	CMARK(cmark_gfm_core_extensions_ensure_registered)();
	cmark_parser *parser = CMARK(cmark_parser_new)(options);

	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		CMARK(cmark_parser_attach_syntax_extension)(parser, CMARK(cmark_find_syntax_extension)(extensions[i]));
	remove_dialects(markdown, &plain);
	CMARK(cmark_parser_feed)(parser, buffer_span(&plain).data, plain.count);
	cmark_node *document = CMARK(cmark_parser_finish)(parser);

	remove_inline_tags(document);
	char *rendered = CMARK(cmark_render_html)(document, options, CMARK(cmark_parser_get_syntax_extensions)(parser));

	buffer_add(html, span_of(rendered));
	CMARK(cmark_get_default_mem_allocator)()->free(rendered);
	CMARK(cmark_node_free)(document);
	CMARK(cmark_parser_free)(parser);
	free(plain.at);
}
