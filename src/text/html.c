#include "text/html.h"

#include "base/scan.h"
#include "base/unicode.h"

static const char breaking[] = "br p div li ul ol dl dt dd tr td th table h1 h2 h3 h4 h5 h6 hr pre blockquote title "
			       "section article header footer nav aside main figure figcaption caption option ";

/* Elements whose content is not text. */
static const struct {
	const char *start, *end;
} hidden[] = {{"<!--", "-->"}, {"<script", "</script>"}, {"<style", "</style>"}};

/* The size of the hidden element that starts the text, or 0. `unclosed` notes each kind whose end has been looked for
 * in vain, which keeps the time linear.
 */
static size_t hidden_size(Span text, bool *unclosed)
{
	for (size_t kind = 0; kind < COUNT_OF(hidden); kind++) {
		if (unclosed[kind] || !scan_starts(text, hidden[kind].start))
			continue;
		for (size_t at = 1; at < text.size; at++)
			if (scan_starts(span_skip(text, at), hidden[kind].end))
				return at + strlen(hidden[kind].end);
		unclosed[kind] = true;
	}
	return 0;
}

/* The size of the tag or declaration that starts the text, or 0. Words after a tag's name must include an attribute
 * with a value, or they are taken for prose between two comparisons.
 */
static size_t tag_size(Span text, Span *name)
{
	const bool declaration = scan_among(scan_byte(text, 1), "!?");
	const size_t start = 1 + (declaration || scan_byte(text, 1) == '/');
	size_t at = start;
	bool worded = false, valued = false;

	while (scan_byte(text, at) < 0x80 && (unicode_is_word(scan_byte(text, at)) || scan_byte(text, at) == '-'))
		at++;
	*name = span_range(text, start, at);
	if (!unicode_is(unicode_at(*name, 0), UNICODE_LETTER) || !scan_among(scan_byte(text, at), " \t\n/>"))
		return 0;
	for (char quote = 0; at < text.size && text.data[at] != '<'; at++) {
		const char c = text.data[at];

		if (c == '>' && !quote)
			return declaration || valued || !worded ? at + 1 : 0;
		if (c == quote)
			quote = 0;
		else if (!quote && scan_among(c, "\"'") && text.data[at - 1] == '=')
			quote = c;
		valued |= c == '=';
		worded |= !scan_among(c, " \t\n/");
	}
	return 0;
}

/* Appends what the markup at the text's start stands for, and returns its size; 0 if it is no markup. */
static size_t convert(Buffer *out, Span text, bool *unclosed, Entities *entities)
{
	size_t size;
	Span name;

	if (text.data[0] == '&')
		return entities_decode(entities, text, out);
	if (!(size = hidden_size(text, unclosed)) && (size = tag_size(text, &name)) && scan_listed(name, breaking))
		buffer_add(out, span_of(SENTENCE_MARK));
	return size;
}

void html_strip(Buffer *out, Span html, Entities *entities)
{
	bool unclosed[COUNT_OF(hidden)] = {0};

	for (size_t at; (at = scan_for(html, 0, "<&")) < html.size;) {
		buffer_add(out, (Span){html.data, at});
		const size_t size = convert(out, span_skip(html, at), unclosed, entities);

		if (!size)
			buffer_put(out, html.data[at]);
		html = span_skip(html, at + MAX(size, 1U));
	}
	buffer_add(out, html);
}
