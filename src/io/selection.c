#include "io/selection.h"

#include "base/unicode.h"
#include "io/reader.h"

Selection selection_parse(const char *list)
{
	Selection s = {.by_number = list != NULL};

	for (Span rest = list ? span_of(list) : (Span){0}, field; span_field(&rest, ',', &field); s.width++) {
		for (Span name; span_field(&field, '|', &name);) {
			if (utf8_valid_prefix(name) < name.size || !(name = unicode_strip(name)).size)
				fail_usage("--fields takes names or numbers with commas between them, not '%s'", list);
			s.by_number &= scan_number(name) > 0;
			ARRAY_PUSH(s.choices, (ColumnChoice){name, s.width});
		}
	}
	return s;
}

static Span simplify(Buffer *out, Span name)
{
	Buffer composed = {0};

	out->count = 0;
	unicode_lower(out, unicode_compose(&composed, unicode_strip(name)));
	free(composed.at);
	return buffer_span(out);
}

static size_t find_name(Span wanted, const SpanList *names, Buffer *simplified)
{
	size_t found = SELECTION_ABSENT;

	for (size_t i = 0; i < names->count; i++)
		if (span_equal(wanted, simplified ? simplify(simplified, names->at[i]) : names->at[i]))
			found = found == SELECTION_ABSENT ? i : SELECTION_AMBIGUOUS;
	return found;
}

size_t selection_find_name(Span name, const SpanList *names)
{
	Buffer wanted = {0}, other = {0};
	size_t found = find_name(name, names, NULL);

	if (found == SELECTION_ABSENT)
		found = find_name(simplify(&wanted, name), names, &other);
	free(wanted.at);
	free(other.at);
	return found;
}

size_t selection_find(const Selection *s, size_t choice, const SpanList *names)
{
	const Span name = s->choices.at[choice].name;

	if (s->by_number)
		return (size_t)scan_number(name) <= names->count ? (size_t)scan_number(name) - 1 : SELECTION_ABSENT;
	return selection_find_name(name, names);
}

void selection_refuse(const Selection *s, size_t choice, const SpanList *names, const char *file, size_t line)
{
	enum { MAX_LISTED = 2000 };
	Buffer list = {0};

	for (size_t i = 0; i < names->count && list.count < MAX_LISTED; i++)
		buffer_printf(&list, "%s%.*s", i ? ", " : "", SPAN_SHOWN(unicode_strip(names->at[i])));
	const char *listed = names->count ? buffer_string(&list) : "none";

	if (!s->width)
		fail("%s:%zu: choose with --fields; the fields are %s", file, line, listed);
	const Span name = s->choices.at[choice].name;

	if (s->by_number)
		fail("%s:%zu: no field %.*s; there are %zu", file, line, SPAN_SHOWN(name), names->count);
	fail("%s:%zu: %s field '%.*s'; the fields are %s", file, line,
	     selection_find(s, choice, names) == SELECTION_ABSENT ? "no" : "more than one", SPAN_SHOWN(name), listed);
}

void selection_start(const Selection *s, SpanList *fields)
{
	for (fields->count = 0; fields->count < s->width;)
		ARRAY_PUSH(*fields, span_of(""));
}

void selection_offer(const Selection *s, size_t choice, Span value, SpanList *fields)
{
	Span *field = &fields->at[s->choices.at[choice].field];

	if (!unicode_strip(*field).size)
		*field = value;
}
