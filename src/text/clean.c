#include "text/clean.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "io/reader.h"
#include "text/html.h"

/* Takes what comes before the next delimiter that has no backslash. PCRE2 reads an escaped one as itself. */
static bool take_part(Span *rest, char delimiter, Span *part)
{
	for (size_t i = 0; i < rest->size; i += 1 + (rest->data[i] == '\\')) {
		if (rest->data[i] == delimiter) {
			*part = (Span){rest->data, i};
			*rest = span_skip(*rest, i + 1);
			return true;
		}
	}
	return false;
}

void cleaner_substitute(Cleaner *c, const char *command)
{
	const Span whole = span_of(command);
	const unsigned char delimiter = scan_byte(whole, 1);
	Span flags = span_skip(whole, MIN(whole.size, 2U)), expression, replacement;

	if (command[0] != 's' || delimiter >= 0x80 || unicode_is_word(delimiter) ||
	    utf8_valid_prefix(whole) < whole.size || !take_part(&flags, (char)delimiter, &expression) ||
	    !take_part(&flags, (char)delimiter, &replacement) || scan_past(flags, 0, "gi") < flags.size)
		fail_usage("expected s/PATTERN/TEXT/, with g or i after it if wanted, not '%s'", command);
	Pattern *pattern = pattern_new(expression, strchr(flags.data, 'i'));

	ARRAY_PUSH(c->substitutions, (Substitution){pattern, replacement, strchr(flags.data, 'g')});
}

/* An emptied buffer that does not hold `text`. */
static Buffer *spare(Cleaner *c, Span text)
{
	Buffer *b = &c->results[text.data == c->results[0].at];

	b->count = 0;
	return b;
}

Span cleaner_apply(Cleaner *c, Span text)
{
	Buffer *out;

	if (c->strip_html) {
		html_strip(out = spare(c, text), text, &c->entities);
		text = buffer_span(out);
	}
	text = unicode_compose(spare(c, text), text);
	for (size_t i = 0; i < c->substitutions.count; i++) {
		const Substitution *s = &c->substitutions.at[i];

		pattern_replace(s->pattern, text, s->replacement, s->all, out = spare(c, text));
		text = buffer_span(out);
	}
	if (c->dates) {
		dates_respell(out = spare(c, text), text, c->dates, c->date_order);
		text = buffer_span(out);
	}
	return text;
}

void cleaner_free(Cleaner *c)
{
	for (size_t i = 0; i < c->substitutions.count; i++)
		pattern_free(c->substitutions.at[i].pattern);
	free(c->substitutions.at);
	entities_free(&c->entities);
	pattern_free(c->dates);
	free(c->results[0].at);
	free(c->results[1].at);
}
