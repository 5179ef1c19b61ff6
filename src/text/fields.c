#include "text/fields.h"

#include "text/code.h"
#include "text/detokenize.h"

void fields_set_styles(FieldTokenizer *t, const char *list)
{
	static const char *const names[] = {[STYLE_NLTK] = "nltk",   [STYLE_KERAS] = "keras", [STYLE_SPACE] = "space",
	                                    [STYLE_PROSE] = "prose", [STYLE_CODE] = "code",   [STYLE_RAW] = "raw"};

	for (Span rest = span_of(list), name; span_field(&rest, ',', &name);) {
		size_t style = 0;

		while (style < COUNT_OF(names) && !span_is(name, names[style]))
			style++;
		if (style == COUNT_OF(names))
			fail_usage("--style takes nltk, keras, space, prose, code or raw, not '%.*s'",
			           SPAN_SHOWN(name));
		ARRAY_PUSH(t->styles, (Style)style);
	}
}

/* Copies a text, but for the bytes that would end its field. */
static void add_raw(Buffer *out, Span text)
{
	for (size_t i = 0; i < text.size; i++)
		buffer_put(out, (char)(scan_among(text.data[i], "\t\n\r") ? ' ' : text.data[i]));
}

static void tokenize_field(FieldTokenizer *t, Style style, Span text, Buffer *out)
{
	if (style == STYLE_RAW) {
		add_raw(out, text);
	} else if (style == STYLE_CODE) {
		code_tokenize(out, text, t->words.max_tokens);
	} else {
		t->words.style = style == STYLE_PROSE ? WORDS_SPACE : (WordStyle)style;
		t->words.keep_case = t->keep_case || style == STYLE_PROSE;
		words_tokenize(&t->words, cleaner_apply(&t->cleaner, text), out);
	}
}

static void detokenize_field(FieldTokenizer *t, Style style, Span tokens, Buffer *out)
{
	if (style == STYLE_RAW) {
		buffer_add(out, tokens);
	} else if (style == STYLE_CODE) {
		code_detokenize(out, tokens);
	} else if (style == STYLE_NLTK) {
		detokenize(out, tokens);
	} else { /* splitting at white space leaves the words, and drops the sentence marks */
		t->words.style = WORDS_SPACE;
		t->words.keep_case = true;
		words_tokenize(&t->words, tokens, out);
	}
}

static size_t convert(FieldTokenizer *t, const SpanList *fields, Buffer *out,
                      void (*convert_field)(FieldTokenizer *, Style, Span, Buffer *))
{
	size_t empty = !fields->count;

	for (size_t i = 0; i < fields->count; i++) {
		if (i)
			buffer_put(out, '\t');
		const size_t start = out->count;

		convert_field(t, t->styles.at[MIN(i, t->styles.count - 1)], fields->at[i], out);
		empty += out->count == start;
	}
	return empty;
}

size_t fields_tokenize(FieldTokenizer *t, const SpanList *fields, Buffer *out)
{
	return convert(t, fields, out, tokenize_field);
}

size_t fields_detokenize(FieldTokenizer *t, const SpanList *fields, Buffer *out)
{
	return convert(t, fields, out, detokenize_field);
}

void fields_free(FieldTokenizer *t)
{
	free(t->styles.at);
	cleaner_free(&t->cleaner);
	words_free(&t->words);
}
