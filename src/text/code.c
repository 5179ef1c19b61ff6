#include "text/code.h"

#include "base/scan.h"
#include "base/unicode.h"

enum { BYTE_ORDER_MARK = 0xfeff };

static bool in_name(CodePoint c)
{
	return unicode_is_word(c) || unicode_is(c, UNICODE_MARK);
}

static bool is_spelt_out(CodePoint c)
{
	return c < ' ' || unicode_is_space(c) || c == BYTE_ORDER_MARK;
}

/* Appends the token that starts at `start`, and returns where the next one starts. */
static size_t cut_token(Buffer *out, Span code, size_t start)
{
	size_t end = start;
	const CodePoint c = unicode_next(code, &end);

	if (c == ' ') {
		for (end = start; scan_byte(code, end) == ' '; end++)
			buffer_add(out, span_of("\\s"));
	} else if (c == '\n' || c == '\t') {
		buffer_add(out, span_of(c == '\n' ? "\\n" : "\\t"));
	} else if (is_spelt_out(c)) {
		buffer_printf(out, "\\u%04x", c);
	} else {
		while (in_name(c) && in_name(unicode_at(code, end)))
			unicode_next(code, &end);
		buffer_add(out, span_range(code, start, end));
		end += in_name(c) && scan_byte(code, end) == ' ' && in_name(unicode_at(code, end + 1));
	}
	return end;
}

void code_tokenize(Buffer *out, Span code, size_t max_tokens)
{
	for (size_t at = 0, count = 0; at < code.size && (!max_tokens || count < max_tokens); count++) {
		if (count)
			buffer_put(out, ' ');
		at = cut_token(out, code, at);
	}
}

/* The character that a token such as \u00a0 spells, or 0. */
static CodePoint spelt_character(Span token)
{
	char digits[5] = {0};

	if (span_is(token, "\\n") || span_is(token, "\\t"))
		return token.data[1] == 'n' ? '\n' : '\t';
	if (token.size != 6 || !span_starts(token, "\\u") || scan_past(token, 2, "0123456789abcdef") < token.size)
		return 0;
	const CodePoint c = (CodePoint)strtoul(memcpy(digits, token.data + 2, 4), NULL, 16);

	return is_spelt_out(c) ? c : 0;
}

void code_detokenize(Buffer *out, Span tokens)
{
	bool after_name = false;

	for (Span token; span_token(&tokens, &token);) {
		const CodePoint spelt = spelt_character(token);
		const bool name = in_name(unicode_at(token, 0));

		if (name && after_name)
			buffer_put(out, ' ');
		for (; span_starts(token, "\\s"); token = span_skip(token, 2))
			buffer_put(out, ' ');
		if (spelt)
			unicode_put(out, spelt);
		else
			buffer_add(out, token);
		after_name = name;
	}
}
