#include "text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { FIRST_STACK = 1 << 15, MAX_STACK = 1 << 28 };

struct Pattern {
	Span expression;
	pcre2_code *code;
	pcre2_match_data *match;
	pcre2_match_context *context;
	pcre2_jit_stack *stack;
};

static _Noreturn void refuse(const Pattern *p, int error, bool usage)
{
	PCRE2_UCHAR reason[256];

	pcre2_get_error_message(error, reason, sizeof reason);
	if (usage)
		fail_usage("the expression '%.*s': %s", SPAN_SHOWN(p->expression), (const char *)reason);
	fail("the expression '%.*s': %s", SPAN_SHOWN(p->expression), (const char *)reason);
}

Pattern *pattern_new(Span expression, bool any_case)
{
	const uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_DUPNAMES | PCRE2_NEVER_BACKSLASH_C;
	Pattern *p = NEW(Pattern, 1);
	PCRE2_SIZE offset;
	int error;

	p->expression = expression;
	p->code = pcre2_compile((PCRE2_SPTR)expression.data, expression.size, options | (any_case ? PCRE2_CASELESS : 0),
	                        &error, &offset, NULL);
	if (!p->code)
		refuse(p, error, true);
	pcre2_jit_compile(p->code, PCRE2_JIT_COMPLETE); /* where this fails, PCRE2 interprets */
	p->match = pcre2_match_data_create_from_pattern(p->code, NULL);
	p->context = pcre2_match_context_create(NULL);
	if (!p->match || !p->context)
		fail("out of memory");
	p->stack = pcre2_jit_stack_create(FIRST_STACK, MAX_STACK, NULL);
	pcre2_jit_stack_assign(p->context, NULL, p->stack);
	return p;
}

void pattern_free(Pattern *p)
{
	if (!p)
		return;
	pcre2_jit_stack_free(p->stack);
	pcre2_match_context_free(p->context);
	pcre2_match_data_free(p->match);
	pcre2_code_free(p->code);
	free(p);
}

Span pattern_expression(const Pattern *p)
{
	return p->expression;
}

size_t pattern_group_count(const Pattern *p)
{
	return pcre2_get_ovector_count(p->match) - 1;
}

bool pattern_numbered_group(const Pattern *p, Span text, size_t number, Span *found)
{
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(p->match) + 2 * number;

	if (ends[0] == PCRE2_UNSET)
		return false;
	*found = (Span){text.data + ends[0], ends[1] - ends[0]};
	return true;
}

/* Returns PCRE2's status, which is negative unless there is a match. */
static int run(Pattern *p, Span text, size_t from, uint32_t options, Span *match)
{
	const int status = pcre2_match(p->code, (PCRE2_SPTR)text.data, text.size, from, PCRE2_NO_UTF_CHECK | options,
	                               p->match, p->context);

	if (status >= 0)
		pattern_numbered_group(p, text, 0, match);
	return status;
}

bool pattern_find(Pattern *p, Span text, size_t from, Span *match)
{
	const int status = run(p, text, from, 0, match);

	if (status < 0 && status != PCRE2_ERROR_NOMATCH)
		refuse(p, status, false);
	return status >= 0;
}

PatternResult pattern_next(Pattern *p, Span text, size_t from, Span *match)
{
	const int status = run(p, text, from, PCRE2_NOTEMPTY_ATSTART, match);

	return status >= 0 ? PATTERN_FOUND : status == PCRE2_ERROR_NOMATCH ? PATTERN_ABSENT : PATTERN_TOO_COSTLY;
}

Span pattern_group(const Pattern *p, Span text, const char *name)
{
	PCRE2_SPTR entry, last;
	const int entry_size = pcre2_substring_nametable_scan(p->code, (PCRE2_SPTR)name, &entry, &last);
	Span found = span_of("");

	/* An entry starts with its group's number. */
	for (; entry_size > 0 && entry <= last && !found.size; entry += entry_size)
		pattern_numbered_group(p, text, (size_t)entry[0] << 8 | entry[1], &found);
	return found;
}

void pattern_replace(Pattern *p, Span text, Span replacement, bool all, Buffer *out)
{
	const uint32_t options = PCRE2_NO_UTF_CHECK | PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY |
	                         PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | (all ? PCRE2_SUBSTITUTE_GLOBAL : 0);
	PCRE2_SIZE size = text.size + 1;
	int status;

	do { /* a try that runs out of room says how much it needs */
		ARRAY_RESERVE(*out, size);
		size = out->capacity;
		status =
			pcre2_substitute(p->code, (PCRE2_SPTR)text.data, text.size, 0, options, p->match, p->context,
		                         (PCRE2_SPTR)replacement.data, replacement.size, (PCRE2_UCHAR *)out->at, &size);
	} while (status == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET);
	if (status < 0)
		refuse(p, status, false);
	out->count = size;
}
