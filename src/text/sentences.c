#include "text/sentences.h"

#include "base/unicode.h"
#include "text/boundary.h"

/* The first LF or sentence mark from `at` on, or the text's size. */
static size_t find_line_end(Span text, size_t at)
{
	for (; at < text.size; at++) {
		at = scan_for(text, at, "\n\xe2");
		if (at == text.size || text.data[at] == '\n' || span_gap(text, at))
			return at;
	}
	return text.size;
}

/* Where the first paragraph ends: at a sentence mark, at the LF before a blank line, or with the text. */
static size_t paragraph_size(Span text)
{
	for (size_t i = 0; (i = find_line_end(text, i)) < text.size;) {
		if (text.data[i] != '\n')
			return i;
		const size_t next = unicode_skip_space(text, i);

		if (find_line_end((Span){text.data, next}, i + 1) < next)
			return i;
		i = next;
	}
	return text.size;
}

void sentences_split(SpanList *sentences, Span text, const Punkt *punkt)
{
	sentences->count = 0;
	for (text = unicode_strip(text); text.size;) {
		const size_t size = paragraph_size(text);
		Span paragraph = unicode_strip((Span){text.data, size});

		if (punkt)
			punkt_split(punkt, paragraph, sentences);
		while (!punkt && paragraph.size) {
			const size_t end = boundary_find(paragraph);

			ARRAY_PUSH(*sentences, (Span){paragraph.data, end});
			paragraph = span_skip(paragraph, unicode_skip_space(paragraph, end));
		}
		text = span_skip(text, unicode_skip_space(text, size));
	}
}
