/* pattern.h: Perl-style regular expressions over UTF-8, by PCRE2. A pattern serves one thread. */
#pragma once
#include "base/buffer.h"

typedef struct Pattern Pattern;

/* The expression is borrowed. A bad one is bad usage, and exits. */
Pattern *pattern_new(Span expression, bool any_case);
void pattern_free(Pattern *p); /* NULL is allowed */

/* Looks for a match that starts at byte `from` or later. */
bool pattern_find(Pattern *p, Span text, size_t from, Span *match);

typedef enum { PATTERN_ABSENT, PATTERN_FOUND, PATTERN_TOO_COSTLY } PatternResult;

/* For stepping from one match to the next: an empty match at `from` is passed over, and reaching PCRE2's limits on
 * backtracking is a result, where pattern_find exits.
 */
PatternResult pattern_next(Pattern *p, Span text, size_t from, Span *match);
Span pattern_expression(const Pattern *p);
size_t pattern_group_count(const Pattern *p);
/* A group of the latest match in `text`, numbered from 1 to pattern_group_count; false if it took no part. */
bool pattern_numbered_group(const Pattern *p, Span text, size_t number, Span *found);
/* A named group of the latest match in `text`; empty if it took no part. Several groups may share the name. */
Span pattern_group(const Pattern *p, Span text, const char *name);
/* Replaces the contents of `out` by the text with its first match, or all, replaced. $1 stands for the first group. */
void pattern_replace(Pattern *p, Span text, Span replacement, bool all, Buffer *out);
