#include "io/document.h"

#include "io/article.h"
#include "io/markdown.h"

enum { DECLARATION_BYTES = 1 << 14 }; /* HTML says that 1,024 will do, but pages put scripts first */

struct Document {
	Page page;
	size_t given; /* how many blocks */
};

/* A byte order mark outranks a declaration, and one that iconv does not know is passed over, as in a browser. */
static void follow_declaration(Reader *in)
{
	Span start = reader_peek(in, DECLARATION_BYTES);
	Buffer encoding = {0};

	start.size = MIN(start.size, (size_t)DECLARATION_BYTES);
	if (span_without_bom(start).size == start.size)
		html_tree_encoding(start, reader_name(in), &encoding);
	if (encoding.count)
		reader_try_decode(in, buffer_string(&encoding));
	free(encoding.at);
}

Document *document_open(Reader *in, Format format)
{
	Document *d = NEW(Document, 1);
	Buffer source = {0}, rendered = {0};
	Arena tree = {0};

	if (format == FORMAT_HTML && !reader_decodes(in))
		follow_declaration(in);
	reader_rest(in, &source);
	if (format == FORMAT_MARKDOWN)
		markdown_to_html(buffer_span(&source), &rendered);
	d->page = page_layout(
		html_tree_parse(&tree, buffer_span(format == FORMAT_MARKDOWN ? &rendered : &source), reader_name(in)));
	article_extract(&d->page, format == FORMAT_MARKDOWN);
	if (source.count && !d->page.blocks.count)
		warning("%s: found no prose outside code, tables and navigation (--from text --strip-html keeps those)",
		        reader_name(in));
	arena_free(&tree);
	free(source.at);
	free(rendered.at);
	return d;
}

bool document_next(Document *d, Span *block)
{
	if (d->given == d->page.blocks.count)
		return false;
	*block = page_text(&d->page, &d->page.blocks.at[d->given++]);
	return true;
}

void document_close(Document *d)
{
	page_free(&d->page);
	free(d);
}
