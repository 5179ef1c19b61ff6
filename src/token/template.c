#include "token/template.h"

#include "base/fail.h"
#include "io/reader.h"

#define PLACE "{}"

void template_check(const char *pattern)
{
	if (!pattern)
		return;
	const char *place = strstr(pattern, PLACE);

	if (!place || strstr(place + 1, PLACE) || utf8_valid_prefix(span_of(pattern)) < strlen(pattern))
		fail_usage("--template must be UTF-8 with one " PLACE " for the text, as in 'summarize: " PLACE "'");
}

/* A model's file may hold a pattern that was never checked. Without a place, it is a prefix. */
Span template_fill(Buffer *scratch, const char *pattern, Span text)
{
	if (!pattern)
		return text;
	const char *place = strstr(pattern, PLACE);

	scratch->count = 0;
	buffer_add(scratch, place ? (Span){pattern, (size_t)(place - pattern)} : span_of(pattern));
	buffer_add(scratch, text);
	buffer_add(scratch, span_of(place ? place + strlen(PLACE) : ""));
	return buffer_span(scratch);
}
