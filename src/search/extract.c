#include "search/extract.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>

#include "base/number.h"

#define GAP " \t:=\"'([" /* what may stand between a label and its number */

const char *const step_names[] = {"epoch", "step", "iteration", NULL};

static bool is_in(const char *set, char c)
{
	return c && strchr(set, c);
}

static bool is_digit_at(Span s, size_t i)
{
	return i < s.size && isdigit((unsigned char)s.data[i]);
}

/* The length of the number that the text starts with; 0 if there is none. */
static size_t number_at(Span text, double *number)
{
	char copy[400], *end;

	snprintf(copy, sizeof copy, "%.*s", (int)MIN(text.size, sizeof copy - 1), text.data);
	copy[strcspn(copy, "xX")] = '\0'; /* "0x" is a factor, and starts no hexadecimal number */
	*number = strtod(copy, &end);
	return !isfinite(*number) && isalpha((unsigned char)*end) ? 0
	                                                          : (size_t)(end - copy); /* "info" is no infinity */
}

/* Where the run of characters that are in `set`, or that are not, begins, looking back from `end`. */
static size_t run_start(Span line, size_t end, const char *set, bool inside)
{
	while (end > 0 && is_in(set, line.data[end - 1]) == inside)
		end--;
	return end;
}

/* Without a group, 'loss: \S+' ends in the number, while 'loss' and 'recall at 5' come before it. */
static size_t start_without_group(Span expression, Span line, Span match)
{
	const size_t start = (size_t)(match.data - line.data), end = start + match.size;
	const size_t word = MAX(start, run_start(line, end, GAP, false));
	const bool literal =
		end - word <= expression.size &&
		span_equal(span_skip(expression, expression.size - (end - word)), span_range(line, word, end));
	double unused;

	return !literal && number_at(span_skip(line, word), &unused) ? word : end;
}

static Extracted unclear(const char *problem)
{
	return (Extracted){.kind = EXTRACT_UNCLEAR, .problem = problem};
}

/* The number is read to its own end, which a group such as ([0-9.]+) would miss in 1e-05. */
static Extracted read_from(Span line, size_t at)
{
	Extracted found = {.kind = EXTRACT_NUMBER};

	while (at < line.size && is_in(GAP, line.data[at]))
		at++;
	at += span_starts(span_skip(line, at), "tensor(") ? strlen("tensor(") : 0; /* as PyTorch prints a number */
	const size_t end = at + number_at(span_skip(line, at), &found.number),
		     label_end = run_start(line, at, GAP, true);

	if (end == at)
		return (Extracted){.kind = EXTRACT_NONE};
	if (at > 0 && is_digit_at(line, at) && is_in("0123456789.", line.data[at - 1]))
		return unclear("starts inside a number");
	if (at > 0 && line.data[at - 1] == '-' && (at == 1 || is_in(GAP, line.data[at - 2])))
		return unclear("leaves out a minus sign");
	if (is_digit_at(line, end + 1) && is_in(",:", line.data[end]))
		return unclear("finds a number with a comma or colon in it");
	found.label = span_range(line, run_start(line, label_end, GAP, false), label_end);
	return found;
}

/* The number at the first group that took part in the latest match. */
static Extracted read_group(const Pattern *p, Span line)
{
	Span group;

	for (size_t number = 1; number <= pattern_group_count(p); number++)
		if (pattern_numbered_group(p, line, number, &group))
			return read_from(line, (size_t)(group.data - line.data));
	return (Extracted){.kind = EXTRACT_NONE};
}

Extracted extract_by_pattern(Pattern *p, Span line)
{
	Extracted found = {.kind = EXTRACT_NONE};
	Span match;

	for (size_t from = 0; from < line.size; from = (size_t)(match.data - line.data) + match.size) {
		const PatternResult result = pattern_next(p, line, from, &match);

		if (result != PATTERN_FOUND)
			return result == PATTERN_ABSENT ? found : unclear("takes too long to match");
		Extracted next = read_group(p, line);

		if (next.kind == EXTRACT_NONE) /* the group may be part of the label, as in '(val|test) loss' */
			next = read_from(line, start_without_group(pattern_expression(p), line, match));
		if (next.kind == EXTRACT_UNCLEAR)
			return next;
		if (next.kind == EXTRACT_NUMBER && found.kind == EXTRACT_NUMBER)
			return unclear("finds several numbers");
		if (next.kind == EXTRACT_NUMBER)
			found = next;
	}
	return found;
}

/* Python writes NaN and Infinity, which JSON lacks. Passing over such a line would hide that a run diverged. */
static json_t *parse_object(Span text)
{
	static const char *const words[] = {"NaN", "-Infinity", "Infinity"};
	Buffer json = {0};
	bool quoted = false;

	while (text.size) {
		size_t taken = quoted && text.data[0] == '\\' ? MIN(text.size, 2) : 1;
		Span piece = span_range(text, 0, taken);

		quoted ^= text.data[0] == '"';
		for (size_t i = 0; i < COUNT_OF(words) && !quoted; i++)
			if (span_starts(text, words[i])) {
				taken = strlen(words[i]);
				piece = span_of("null");
			}
		buffer_add(&json, piece);
		text = span_skip(text, taken);
	}
	json_t *object = json_loadb(json.at, json.count,
	                            JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);

	free(json.at);
	return object;
}

/* A key that holds dots itself comes first. */
static const json_t *member_at(const json_t *object, const char *key)
{
	const json_t *member = json_object_get(object, key);

	for (const char *dot = key; !member && json_is_object(object) && (dot = strchr(dot, '.')); dot++)
		member = member_at(json_object_getn(object, key, (size_t)(dot - key)), dot + 1);
	return member;
}

static bool names_key(Span line, const char *key)
{
	const char *dot = strrchr(key, '.');
	char *quoted = string_printf("%s\":", dot ? dot + 1 : key);
	const bool found = memmem(line.data, line.size, quoted, strlen(quoted)) != NULL;

	free(quoted);
	return found;
}

Extracted extract_by_key(const char *key, Span line)
{
	const char *brace = memchr(line.data, '{', line.size);
	json_t *object = brace ? parse_object(span_skip(line, (size_t)(brace - line.data))) : NULL;
	const json_t *member = member_at(object, key);
	Extracted found = {.kind = member ? EXTRACT_NUMBER : EXTRACT_NONE, .number = NAN, .label = span_of(key)};

	for (const char *const *step = step_names; *step; step++)
		found.is_step |= json_is_number(json_object_get(object, *step));
	if (json_is_number(member))
		found.number = json_number_value(member);
	else if (member && !json_is_null(member) &&
	         !(json_is_string(member) && number_read(span_of(json_string_value(member)), &found.number)))
		found = unclear("is not a number");
	if (brace && !object && names_key(line, key))
		found = unclear("is not in a whole JSON object");
	json_decref(object);
	return found;
}
