/* clean.h: what is done to prose before it is tokenized, in this order: markup stripped, accents composed, expressions
 * replaced, dates respelt. {0} only composes accents. A cleaner serves one thread.
 */
#pragma once
#include "text/dates.h"
#include "text/entities.h"

typedef struct {
	Pattern *pattern;
	Span replacement;
	bool all;
} Substitution;

typedef struct {
	bool strip_html;
	Entities entities;
	ARRAY(Substitution) substitutions;
	Pattern *dates; /* from dates_pattern, and owned; NULL leaves dates alone */
	DateOrder date_order;
	Buffer results[2];
} Cleaner;

/* Adds a command of the form s/PATTERN/TEXT/ with Perl's flags g and i. It is borrowed. A bad one is bad usage. */
void cleaner_substitute(Cleaner *c, const char *command);
Span cleaner_apply(Cleaner *c, Span text); /* valid until the next call */
void cleaner_free(Cleaner *c);
