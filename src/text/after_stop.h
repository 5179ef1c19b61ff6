/* after_stop.h: what a text has after its full stops, which tells one sentence from several, and prose from code. */
#pragma once
#include "base/unicode.h"

/* From the loosest to the strictest: any word may follow a stop; none in lower case does; or none at all. */
typedef enum { AFTER_STOP_ANY, AFTER_STOP_CAPITAL, AFTER_STOP_END } AfterStop;

/* The strictest that lets this token follow a stop. Punctuation, such as a closing quote, always may. */
static inline AfterStop after_stop_of(Span token)
{
	const CodePoint first = unicode_at(token, 0);

	return unicode_is(first, UNICODE_LOWER) ? AFTER_STOP_ANY
	       : unicode_is_word(first)         ? AFTER_STOP_CAPITAL
	                                        : AFTER_STOP_END;
}

/* The same for a whole text, whose tokens are given in turn. */
typedef struct {
	AfterStop kept; /* starts as AFTER_STOP_END */
	bool stopped;   /* no word has come since the last stop */
} AfterStopScan;

static inline void after_stop_scan(AfterStopScan *scan, Span token)
{
	const AfterStop needed = after_stop_of(token);

	if (scan->stopped)
		scan->kept = MIN(scan->kept, needed);
	scan->stopped = unicode_is_stop(unicode_at(token, 0)) || (scan->stopped && needed == AFTER_STOP_END);
}
